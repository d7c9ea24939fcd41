#include "model/report/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace joinscope {
namespace {

bool is_minor(const PlanView& view) {
  constexpr std::array<std::string_view, 7> minor{
      "Project", "Filter", "Sort", "InputAdapter", "ColumnarToRow", "RowToColumnar", "AdaptiveSparkPlan"};
  return view.inputs.size() == 1 && (std::ranges::contains(minor, view.name) || view.name.ends_with("QueryStage") ||
                                     view.name.starts_with("WholeStageCodegen"));
}

void inherit_figures(PlanView& exchange, const PlanView& input) {
  if (!exchange.rows) exchange.rows = input.rows;
  if (!exchange.bytes) exchange.bytes = input.bytes;
  if (!exchange.believed_bytes) exchange.believed_bytes = input.believed_bytes;
}

struct Outliner {
  // Below this, deeper lines stop moving right, so that a long chain of joins stays readable and linear in size.
  static constexpr int deepest_indent = 16;

  Folding folding;
  std::vector<OutlineNode> nodes;
  double leaves = 0;

  const PlanView& shown(const PlanView& view) const {
    const PlanView* kept = &view;
    while (folding == Folding::main_operators && is_minor(*kept)) kept = &kept->inputs.front();
    return *kept;
  }

  double add(const PlanView& view, std::optional<std::size_t> parent, const std::string& branch,
             const std::string& indent, int forks) {
    const std::size_t at = nodes.size();
    nodes.push_back({{view.name, view.detail, view.node, view.stage, view.rows, view.bytes, view.believed_bytes},
                     parent,
                     branch,
                     parent ? nodes[*parent].depth + 1 : 0});
    if (view.inputs.empty()) return nodes[at].column = leaves++;
    if (is_exchange(view)) inherit_figures(nodes[at].view, view.inputs.front());
    if (view.inputs.size() == 1) {
      const double column = add(shown(view.inputs.front()), at, indent, indent, forks);
      return nodes[at].column = column;
    }
    double columns = 0;
    for (const PlanView& input : view.inputs) {
      const bool last = &input == &view.inputs.back();
      const std::string deeper = forks < deepest_indent ? indent + (last ? "   " : "│  ") : indent;
      columns += add(shown(input), at, indent + (last ? "└─ " : "├─ "), deeper, forks + 1);
    }
    return nodes[at].column = columns / static_cast<double>(view.inputs.size());
  }
};

}  // namespace

std::vector<OutlineNode> outline(const PlanView& plan, Folding folding) {
  Outliner outliner{folding};
  outliner.add(outliner.shown(plan), std::nullopt, "", "", 0);
  return std::move(outliner.nodes);
}

bool is_join(const PlanView& view) { return view.name.contains("Join") || view.name == "CartesianProduct"; }

bool is_exchange(const PlanView& view) { return view.name.contains("Exchange"); }

std::string adaptive_note(const PlanView& view, const QueryReport& query) {
  const auto join = std::ranges::find(query.joins, view.node, &JoinReport::node);
  if (!is_join(view) || join == query.joins.end()) return "";
  const bool changed = join->initial_strategy && *join->initial_strategy != join->strategy;
  if (!changed) return join->skew_split ? "skew split" : "";
  return fmt::format("was {}{}", to_string(*join->initial_strategy), join->skew_split ? ", skew split" : "");
}

}  // namespace joinscope
