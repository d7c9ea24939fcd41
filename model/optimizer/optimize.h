#pragma once

#include "model/conf/conf.h"
#include "model/plan/plan.h"
#include "model/report/decision.h"

namespace joinscope {

// Spark: SparkOptimizer. The result has the same rows and output columns, a NodeId of its own on every node, and no
// subquery expression but uncorrelated scalars and run-time filters. Raises a DiagnosticError for a correlated
// subquery that cannot become a join.
PlanPtr optimize(const PlanPtr& analyzed, const Conf& conf, DecisionLog& log);

}  // namespace joinscope
