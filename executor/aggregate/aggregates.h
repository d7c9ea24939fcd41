#pragma once

#include "executor/operators/node.h"

namespace joinscope::exec {

NodePtr aggregate_node(const Plan& plan, const StageContext& context);
NodePtr window_node(const Plan& plan, const StageContext& context);

}  // namespace joinscope::exec
