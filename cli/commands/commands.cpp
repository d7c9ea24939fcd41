#include "cli/command.h"

namespace joinscope::cli {

std::vector<Command> commands() { return {}; }

}  // namespace joinscope::cli
