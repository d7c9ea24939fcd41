#include "cli/command.h"

namespace joinscope::cli {

Command inspect_command();

std::vector<Command> commands() {
  return {
      inspect_command(),
  };
}

}  // namespace joinscope::cli
