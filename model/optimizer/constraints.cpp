#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "model/optimizer/rules.h"
#include "model/plan/plan_text.h"

namespace joinscope::rules {
namespace {

// What holds for every row of a plan. Equal columns are kept as classes, not as every pair and every copy of each
// fact, so that a long chain of joins on one key stays cheap.
class Constraints {
 public:
  void add(const ExprPtr& condition) {
    if (!is_deterministic(*condition)) return;
    const Exprs& args = condition->args;
    if (is_call(*condition, "isnotnull")) {
      add_null_intolerant(*args[0], not_null_);
      return;
    }
    add_null_intolerant(*condition, not_null_);
    if (is_call(*condition, "=") && is_column(*args[0]) && is_column(*args[1])) return unite(args[0], args[1]);
    const auto is_correlated = [](const Expr& part) {
      return part.subquery &&
             std::ssize(part.args) >
                 (part.kind == ExprKind::in_subquery && !is_runtime_filter(part) ? part.value.integer() : 0);
    };
    if (!ColumnSet(*condition).empty() && !any_part(*condition, is_correlated)) facts_.push_back(condition);
  }

  void add(const Constraints& more) {
    not_null_.add(more.not_null_);
    facts_.append_range(more.facts_);
    for (const auto& [id, leader] : more.leaders_) leaders_.emplace(id, leader);
  }

  // cast(a) = b hands b's facts on to cast(a), but not the other way.
  void add_through_casts(const Exprs& conditions) {
    constexpr std::size_t most_facts = 500;  // each cast can double them
    for (const ExprPtr& equality : conditions) {
      if (!is_call(*equality, "=")) continue;
      for (const std::size_t i : {0UZ, 1UZ}) {
        const ExprPtr& cast = equality->args[i];
        const ExprPtr& column = equality->args[1 - i];
        if (cast->kind != ExprKind::cast || !is_column(*cast->args[0]) || !is_column(*column)) continue;
        for (const ExprPtr& fact : Exprs(facts_)) {
          const ExprPtr handed_on = rewrite(fact, [&](const ExprPtr& part) {
            return is_column(*part) && leader_of(part->column) == leader_of(column->column) ? cast : part;
          });
          const bool is_cast_equality =
              is_call(*fact, "=") && (fact->args[0]->kind == ExprKind::cast || fact->args[1]->kind == ExprKind::cast) &&
              ColumnSet(*fact).ids().size() > 1;
          if (handed_on != fact && !is_cast_equality && facts_.size() < most_facts) facts_.push_back(handed_on);
        }
      }
    }
  }

  void add_alias(const NamedExpr& named) {
    if (is_column(*named.expr)) {
      if (named.expr->column == named.column.id) return;
      if (not_null_.contains(named.expr->column)) not_null_.add(named.column.id);
      return unite(named.expr, column_ref(named.column));
    }
    for (const ExprPtr& fact : Exprs(facts_)) {
      const ExprPtr aliased = rewrite(
          fact, [&](const ExprPtr& part) { return same_expr(*part, *named.expr) ? column_ref(named.column) : part; });
      if (aliased != fact && !ColumnSet(*named.expr).empty()) add(aliased);
    }
  }

  // What is left to say of these columns alone. A fact is dropped if over `most_replaced` of its columns are gone.
  Constraints restricted(const std::vector<Column>& columns, std::ptrdiff_t most_replaced = PTRDIFF_MAX) const {
    Constraints kept;
    Substitution successors;  // from an old leader to its first surviving member
    for (const Column& column : columns) {
      if (not_null_.contains(column.id)) kept.not_null_.add(column.id);
      const auto leader = leaders_.find(column.id);
      if (leader == leaders_.end()) continue;
      const auto successor = successors.try_emplace(leader->second->column, column_ref(column)).first;
      kept.leaders_.emplace(column.id, successor->second);
    }
    const ColumnSet available(columns);
    for (const ExprPtr& fact : facts_) {
      const auto gone =
          std::ranges::count_if(ColumnSet(*fact).ids(), [&](ColumnId id) { return !available.contains(id); });
      if (gone > most_replaced) continue;
      const ExprPtr moved = gone == 0 ? fact : substitute(substitute(fact, leaders_), successors);
      if (available.covers(*moved)) kept.facts_.push_back(moved);
    }
    return kept;
  }

  // The conditions on `columns` that hold here but that `known` does not already give.
  Exprs news(const std::vector<Column>& columns, const Constraints& known) const {
    Exprs found;
    std::unordered_map<ColumnId, std::vector<const Column*>> classes;  // one member for each class of `known`
    for (const Column& column : columns) {
      if (column.nullable && not_null_.contains(column.id) && !known.not_null_.contains(column.id)) {
        found.push_back(predicate("isnotnull", {column_ref(column)}));
      }
      if (!leaders_.contains(column.id)) continue;
      auto& members = classes[leader_of(column.id)];
      const auto known_equal = [&](const Column* m) { return known.leader_of(m->id) == known.leader_of(column.id); };
      if (!members.empty() && std::ranges::none_of(members, known_equal)) {
        found.push_back(predicate("=", {column_ref(*members.front()), column_ref(column)}));
      }
      members.push_back(&column);
    }
    Exprs known_facts;
    for (const ExprPtr& fact : known.facts_) known_facts.push_back(substitute(fact, known.leaders_));
    const auto offer = [&](const ExprPtr& fact) {
      if (!contains_expr(known_facts, *substitute(fact, known.leaders_)) && !contains_expr(found, *fact)) {
        found.push_back(fact);
      }
    };
    // Spark replaces one column at a time, and only by one that it was compared with, not by a mere alias.
    for (const ExprPtr& fact : restricted(columns, 1).facts_) {
      offer(fact);
      const ColumnSet read(*fact);
      if (read.ids().size() != 1) continue;
      for (const Column* member : classes[leader_of(read.ids()[0])]) {
        if (not_null_.contains(member->id)) offer(substitute(fact, {{read.ids()[0], column_ref(*member)}}));
      }
    }
    return found;
  }

 private:
  ColumnId leader_of(ColumnId id) const {
    const auto leader = leaders_.find(id);
    return leader == leaders_.end() ? id : leader->second->column;
  }

  void unite(const ExprPtr& a, const ExprPtr& b) {
    const ExprPtr winner = leaders_.try_emplace(a->column, a).first->second;
    const ColumnId loser = leaders_.try_emplace(b->column, b).first->second->column;
    for (auto& [id, leader] : leaders_) {
      if (leader->column == loser) leader = winner;
    }
  }

  ColumnSet not_null_;
  Exprs facts_;
  Substitution leaders_;  // for each column that equals another, the one that stands for its class
};

// Spark: InferFiltersFromConstraints.
class FilterInference {
 public:
  explicit FilterInference(DecisionLog& log) : log_(log) {}

  PlanPtr infer(const PlanPtr& node) {
    if (node->as<Join>()) return infer_for_join(node);
    if (const auto* generate = node->as<Generate>()) return infer_for_generate(node, *generate);
    const auto* filter = node->as<Filter>();
    if (!filter) return node;
    Exprs conditions = conjuncts(filter->condition);
    Exprs inferred = of(node).news(node->output, of(node->input()));
    std::erase_if(inferred, [&](const ExprPtr& condition) { return contains_expr(conditions, *condition); });
    if (inferred.empty()) return node;
    inferred.append_range(conditions);
    return filtered(node->input(), inferred, node->id);
  }

 private:
  // Spark: InferFiltersFromGenerate, less its test of the size, which removes no row that explode would keep.
  PlanPtr infer_for_generate(const PlanPtr& node, const Generate& generate) {
    if (generate.outer || !is_column(*generate.collection)) return node;
    Constraints wanted = of(node->input());
    wanted.add(predicate("isnotnull", {generate.collection}));
    return with_inputs(node, {filtered(node->input(), wanted.news(node->input()->output, of(node->input())))});
  }

  PlanPtr infer_for_join(const PlanPtr& node) {
    const JoinType type = node->as<Join>()->type;
    if (type == JoinType::existence) return node;
    const Constraints matched = of_matches(*node);
    std::vector<PlanPtr> inputs = node->inputs;
    for (const Side side : both_sides) {
      PlanPtr& input = inputs[std::to_underlying(side)];
      const Exprs inferred = matched.news(input->output, of(input));
      if (inferred.empty()) continue;
      const bool allowed = !keeps_unmatched(type, side);
      if (allowed) input = filtered(input, inferred);
      note(log_, *node, "InferFiltersFromConstraints",
           allowed ? fmt::format("The {} side is filtered by {} before the join, since no other row can match.",
                                 to_string(side), list_text(inferred))
                   : fmt::format("The {} side is not filtered by {}, since a {} join keeps its unmatched rows.",
                                 to_string(side), list_text(inferred), to_string(type)),
           allowed);
    }
    return with_inputs(node, std::move(inputs));
  }

  Constraints of_matches(const Plan& join) {
    Constraints all = of(join.input(Side::left));
    all.add(of(join.input(Side::right)));
    add_all(all, join.as<Join>()->condition);
    return all;
  }

  static void add_all(Constraints& constraints, const ExprPtr& condition) {
    const Exprs conditions = conjuncts(condition);
    for (const ExprPtr& each : conditions) constraints.add(each);
    constraints.add_through_casts(conditions);
  }

  Constraints derive(const Plan& node) {
    if (const auto* join = node.as<Join>()) {
      if (is_inner(join->type)) return of_matches(node);
      if (join->type == JoinType::left_semi) return of_matches(node).restricted(node.output);
      if (join->type == JoinType::full_outer) return {};
      return of(node.input(join->type == JoinType::right_outer ? Side::right : Side::left));
    }
    if (node.inputs.size() != 1 || node.as<Expand>() || node.as<Opaque>() || node.as<Union>()) return {};
    Constraints constraints = of(node.input());
    if (const auto* filter = node.as<Filter>()) add_all(constraints, filter->condition);
    const auto* project = node.as<Project>();
    const auto* aggregate = node.as<Aggregate>();
    if (project || aggregate) {
      for (const NamedExpr& named : project ? project->columns : aggregate->keys) constraints.add_alias(named);
    }
    return project || aggregate || node.as<Generate>() ? constraints.restricted(node.output) : constraints;
  }

  const Constraints& of(const PlanPtr& node) {
    const auto found = known_.find(node);
    return found != known_.end() ? found->second : known_.emplace(node, derive(*node)).first->second;
  }

  DecisionLog& log_;
  std::unordered_map<PlanPtr, Constraints> known_;
};

}  // namespace

PlanPtr infer_filters(const PlanPtr& plan, DecisionLog& log) {
  FilterInference inference(log);
  return transform_down(plan, [&](const PlanPtr& node) { return inference.infer(node); });
}

}  // namespace joinscope::rules
