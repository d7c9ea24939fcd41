#pragma once

#include <functional>
#include <optional>

#include "model/plan/columns.h"

// What a plan's shape alone proves about its rows.
namespace joinscope {

struct EquiKeys {
  Exprs left;
  Exprs right;
  Exprs rest;
};

// Spark: ExtractEquiJoinKeys. A join whose keys are already split off gives those.
EquiKeys equi_keys(const Plan& join);

// Spark: DistinctKeyVisitor. No two rows agree on all of `keys`.
bool unique_on(const Plan& plan, std::span<const ExprPtr> keys);

// The rows of a finished stage, given its StageRead.
using StageRows = std::function<std::optional<double>(const StageRead&)>;

// Spark: LogicalPlan.maxRows.
std::optional<double> max_rows(const Plan& plan, const StageRows& stage_rows = {});

// Spark: LogicalQueryStage. The stage that `plan` reads, if `plan` is that read or only finishes its aggregate.
const StageRead* stage_behind(const Plan& plan);

// Spark: EliminateDistinct.isDuplicateAgnostic.
bool ignores_duplicates(const Expr& aggregate_function);

}  // namespace joinscope
