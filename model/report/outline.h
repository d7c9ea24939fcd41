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
  std::string branch;  // "│  └─ "
  int depth = 0;
  double column = 0;  // leaves stand one apart, and a parent over the middle of its inputs
};

enum class Folding : bool { every_operator, main_operators };

// Parents first. Folding drops Project, Filter, Sort and Spark's wrappers, and hands an Exchange their figures.
std::vector<OutlineNode> outline(const PlanView& plan, Folding folding = Folding::main_operators);

bool is_join(const PlanView& view);
bool is_exchange(const PlanView& view);

// What AQE did to a join of the final plan: "was SortMergeJoin", "skew split", or nothing.
std::string adaptive_note(const PlanView& view, const QueryReport& query);

}  // namespace joinscope
