#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "model/report/report.h"

namespace joinscope {

// One operator of a plan, placed for a list and for a drawing.
struct OutlineNode {
  PlanView view;  // without its inputs
  std::optional<std::size_t> parent;
  std::string branch;   // "│ └ "
  std::string read_as;  // the detail of an AQEShuffleRead that was folded into it
  int depth = 0;
  double column = 0;  // leaves stand one apart, and a parent over the middle of its inputs
};

enum class Folding : bool { every_operator, main_operators };

// Parents first. Folding drops Project, Filter, Sort, Spark's wrappers and subqueries with no join.
std::vector<OutlineNode> outline(const PlanView& plan, Folding folding = Folding::main_operators);

bool is_join(const PlanView& view);
bool is_exchange(const PlanView& view);

// "orders", of "Scan parquet orders [id, total]".
std::optional<std::string> scanned_table(const PlanView& view);

// What AQE did to an operator of the final plan: "was SortMergeJoin", "skew split", "coalesced", or nothing.
std::string adaptive_note(const OutlineNode& node, const QueryReport& query);

}  // namespace joinscope
