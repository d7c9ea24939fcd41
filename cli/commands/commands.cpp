#include "cli/command.h"

namespace joinscope::cli {

Command inspect_command();
Command profile_command();
Command generate_command();

std::vector<Command> commands() {
  return {
      inspect_command(),
      profile_command(),
      generate_command(),
  };
}

}  // namespace joinscope::cli
