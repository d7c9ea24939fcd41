#include "model/optimizer/empty_relations.h"

#include <algorithm>

#include "model/core/diagnostic.h"
#include "model/expr/evaluate.h"
#include "model/plan/traverse.h"

namespace joinscope {
namespace {

class EmptyPropagation {
 public:
  EmptyPropagation(const Plan& root, const StageRows& stage_rows) : root_(root), stage_rows_(stage_rows) {}

  PlanPtr apply(const PlanPtr& node) const {
    if (node->inputs.empty() || node->as<Opaque>() || stage_behind(*node)) return node;
    if (node->as<Join>()) return apply_to_join(node);
    if (node->as<Union>()) return apply_to_union(node);
    if (!is_empty(*node->input()) || node->as<Expand>()) return node;
    if (const auto* aggregate = node->as<Aggregate>(); aggregate && aggregate->keys.empty()) return node;
    // AQE keeps the partitioning that a query asks for at its root.
    return stage_rows_ && node->as<Exchange>() && node->id == root_.id ? node : nothing(*node);
  }

 private:
  static PlanPtr nothing(const Plan& node) { return make_plan(LocalRows{}, {}, node.output, node.id); }

  bool is_empty(const Plan& plan) const {
    return (plan.as<LocalRows>() || stage_behind(plan)) && max_rows(plan, stage_rows_) == 0.0;
  }

  bool has_rows(const Plan& plan) const {
    return (plan.as<LocalRows>() || plan.as<StageRead>()) && max_rows(plan, stage_rows_) > 0.0;
  }

  // The join's output where no row of `side` finds a match. A broadcast can be read by a join only.
  static PlanPtr unmatched(const PlanPtr& node, Side side) {
    const PlanPtr& input = node->input(side);
    if (const auto* read = input->as<StageRead>(); read && read->source->as<BroadcastExchange>()) return node;
    if (same_columns(input->output, node->output)) return input;
    const ColumnSet own(input->output);
    Project padded;
    for (const Column& column : node->output) {
      padded.columns.push_back({column, own.contains(column.id) ? column_ref(column) : literal({}, column.type)});
    }
    return remake(*node, std::move(padded), {input});
  }

  PlanPtr apply_to_join(const PlanPtr& node) const {
    const Join& join = *node->as<Join>();
    const bool never = join.condition && is_false_or_null(*join.condition);
    const bool no_left = is_empty(*node->input(Side::left));
    const bool no_right = is_empty(*node->input(Side::right));
    if (no_left || no_right || never) {
      const bool keeps_left = !no_left && keeps_unmatched(join.type, Side::left);
      const bool keeps_right = !no_right && keeps_unmatched(join.type, Side::right);
      if (!keeps_left && !keeps_right) return nothing(*node);
      if ((keeps_left && keeps_right) || join.exists) return node;
      return unmatched(node, keeps_left ? Side::left : Side::right);
    }
    if (join.condition || !join.left_keys.empty() || !has_rows(*node->input(Side::right))) return node;
    if (join.type == JoinType::left_semi) return unmatched(node, Side::left);
    return join.type == JoinType::left_anti ? nothing(*node) : node;
  }

  PlanPtr apply_to_union(const PlanPtr& node) const {
    std::vector<PlanPtr> inputs = node->inputs;
    std::erase_if(inputs, [&](const PlanPtr& input) { return is_empty(*input); });
    if (inputs.empty()) return nothing(*node);
    return inputs.size() == 1 ? renamed(inputs[0], node->output, node->id) : with_inputs(node, std::move(inputs));
  }

  const Plan& root_;
  const StageRows& stage_rows_;
};

std::vector<Row> local_result(const Plan& node, const std::vector<Row>& rows) {
  std::vector<Row> result;
  const auto* limit = node.as<Limit>();
  for (std::int64_t index = 0; const Row& row : rows) {
    // Under ANSI rules an error is raised; whatever passes them gives the same value without them.
    const RowScope scope{node.input()->output, row, true};
    if (const auto* project = node.as<Project>()) {
      Row& computed = result.emplace_back();
      for (const NamedExpr& named : project->columns) computed.push_back(evaluate(*named.expr, scope));
    } else if (limit ? index >= limit->offset && index - limit->offset < limit->rows
                     : evaluate(*node.as<Filter>()->condition, scope) == Value{std::int64_t{1}}) {
      result.push_back(row);
    }
    ++index;
  }
  return result;
}

}  // namespace

PlanPtr propagate_empty(const PlanPtr& plan, const StageRows& stage_rows) {
  const EmptyPropagation propagation(*plan, stage_rows);
  return transform_up(plan, [&](const PlanPtr& node) { return propagation.apply(node); });
}

PlanPtr compute_local_rows(const PlanPtr& node) {
  const auto* limit = node->as<Limit>();
  if (!node->as<Project>() && !node->as<Filter>() && !(limit && limit->order.empty())) return node;
  const auto* local = node->input()->as<LocalRows>();
  const auto is_computable = [](const ExprPtr& expr) {
    return is_deterministic(*expr) && !has_subquery(*expr) && can_evaluate(*expr);
  };
  if (!local || !std::ranges::all_of(expressions(*node), is_computable)) return node;
  auto rows = caught([&] { return local_result(*node, local->rows); });
  return rows ? make_plan(LocalRows{std::move(*rows)}, {}, node->output, node->id) : node;
}

}  // namespace joinscope
