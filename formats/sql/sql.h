#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "model/plan/plan.h"
#include "model/tables/scenario.h"

namespace joinscope::formats {

// Where a hint on a join would be written, and the name that it would give each side.
struct JoinSite {
  NodeId join{};
  std::size_t hint_offset = 0;
  std::array<std::string, 2> names;  // empty for a side that has none
};

struct AnalyzedSql {
  std::vector<PlanPtr> actions;
  std::vector<std::string> ignored;  // a sentence for each hint, function or statement that is not modelled
  std::vector<JoinSite> joins;
  bool only_queries = true;  // no statement writes, caches or defines a view
};

// One analyzed, unoptimized plan for each action in the text. Column and node ids are unique across all of them.
// A subquery expression's `name` is the join hint written inside it ("broadcast", "merge"...), or empty.
Expected<AnalyzedSql> analyze_sql(const SqlText& sql, std::span<const TablePtr> tables, const Conf& conf);
Expected<std::vector<PlanPtr>> parse_sql(const SqlText& sql, std::span<const TablePtr> tables, const Conf& conf);

}  // namespace joinscope::formats
