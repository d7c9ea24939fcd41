#pragma once

#include "executor/operators/node.h"

// Each compiles one kind of plan node, and its inputs.
namespace joinscope::exec {

NodePtr local_rows_node(const Plan& plan, const StageContext& context);
NodePtr filter_node(const Plan& plan, const StageContext& context);
NodePtr project_node(const Plan& plan, NodePtr input, const StageContext& context);
NodePtr expand_node(const Plan& plan, const StageContext& context);
NodePtr generate_node(const Plan& plan, const StageContext& context);
NodePtr union_node(const Plan& plan, const StageContext& context);
NodePtr coalesce_node(const Plan& plan, const StageContext& context);
NodePtr sort_node(const Plan& plan, const StageContext& context);
NodePtr limit_node(const Plan& plan, const StageContext& context);

}  // namespace joinscope::exec
