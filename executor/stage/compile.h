#pragma once

#include "executor/operators/node.h"

namespace joinscope::exec {

// A physical plan with no exchange in it. The plan and the context's workspace must outlive the nodes.
NodePtr compile_plan(const Plan& plan, const StageContext& context);

}  // namespace joinscope::exec
