#include "cli/command.h"

namespace joinscope::cli {

Command explain_command();
Command inspect_command();
Command calibrate_command();
Command profile_command();
Command run_command();
Command generate_command();

std::vector<Command> commands() {
  return {
      explain_command(), inspect_command(), calibrate_command(), profile_command(), run_command(), generate_command(),
  };
}

}  // namespace joinscope::cli
