#include "cli/command.h"

namespace joinscope::cli {

Command inspect_command();
Command profile_command();

std::vector<Command> commands() {
  return {
      inspect_command(),
      profile_command(),
  };
}

}  // namespace joinscope::cli
