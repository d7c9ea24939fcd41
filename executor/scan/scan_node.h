#pragma once

#include "executor/operators/node.h"

namespace joinscope::exec {

NodePtr scan_node(const Plan& plan, const StageContext& context);

}  // namespace joinscope::exec
