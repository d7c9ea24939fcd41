#pragma once

#include <span>
#include <vector>

#include "model/plan/plan.h"
#include "model/tables/scenario.h"

namespace joinscope::formats {

// One analyzed, unoptimized plan for each action in the text. Column and node ids are unique across all of them.
Expected<std::vector<PlanPtr>> parse_sql(const SqlText& sql, std::span<const TablePtr> tables, const Conf& conf);

}  // namespace joinscope::formats
