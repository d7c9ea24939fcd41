#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/advisor/rewrites/causes.h"
#include "model/advisor/rewrites/rules.h"
#include "model/base/types/calendar.h"
#include "model/plan/expr/cast.h"
#include "model/plan/traverse.h"

namespace joinscope::rewriting {
namespace {

constexpr std::size_t most_alternatives = 6;

// `k IN (a, b)` counts as `k = a OR k = b`.
void add_alternatives(const ExprPtr& test, Exprs& found) {
  if (test->op == Op::or_) {
    for (const ExprPtr& arg : test->args) add_alternatives(arg, found);
  } else if (test->op == Op::in && test->args.size() <= most_alternatives + 1) {
    for (const ExprPtr& item : std::span(test->args).subspan(1))
      found.push_back(predicate(Op::equal, {test->args[0], item}));
  } else {
    found.push_back(test);
  }
}

PlanPtr join_of(JoinType type, const PlanPtr& left, const PlanPtr& right, const ExprPtr& condition) {
  return make_plan(Join{.type = type, .condition = condition}, {left, right});
}

// A join on `rest AND (a OR b OR ...)`, as equi-joins.
class SplitJoin {
 public:
  SplitJoin(const PlanPtr& node, Exprs alternatives, ExprPtr rest, Rewriting& work)
      : node_(node), alternatives_(std::move(alternatives)), rest_(std::move(rest)), work_(work) {}

  PlanPtr plan(const NeededColumns& needed) const {
    const JoinType type = node_->as<Join>()->type;
    if (type == JoinType::left_anti) return unmatched(Side::left, alternatives_.size(), 1);
    std::vector<PlanPtr> branches;
    branches.reserve(alternatives_.size() + 2);
    for (std::size_t at = 0; at < alternatives_.size(); ++at)
      branches.push_back(with_share(first_matched_by(at), 1 / static_cast<double>(alternatives_.size())));
    for (const Side side : both_sides) {
      if (keeps_unmatched(type, side)) branches.push_back(padded(unmatched(side, alternatives_.size(), 0), *node_));
    }
    return union_of(branches, needed_of(*node_, needed));
  }

 private:
  PlanPtr with_share(const PlanPtr& plan, double share) const {
    const auto rows = work_.counts.measured(*node_);
    return rows ? work_.counts.expect(plan, *rows * share) : plan;
  }

  ExprPtr condition(std::size_t at) const { return conjunction(std::array{alternatives_[at], rest_}); }

  // The rows of a side that meet none of the first alternatives, and are about that share of the result.
  PlanPtr unmatched(Side side, std::size_t alternatives, double share) const {
    PlanPtr plan = node_->input(side);
    for (std::size_t at = 0; at < alternatives; ++at)
      plan = join_of(JoinType::left_anti, plan, node_->input(other(side)), condition(at));
    return alternatives == alternatives_.size() ? with_share(plan, share) : plan;
  }

  // A pair that meets several alternatives must come only once.
  PlanPtr first_matched_by(std::size_t at) const {
    const PlanPtr& right = node_->input(Side::right);
    if (node_->as<Join>()->type == JoinType::left_semi)
      return join_of(JoinType::left_semi, unmatched(Side::left, at, 0), right, condition(at));
    Exprs tests{condition(at)};
    for (const ExprPtr& earlier : std::span(alternatives_).first(at))
      tests.push_back(predicate(Op::not_, {work_.function(Op::coalesce, {earlier, boolean_literal(false)})}));
    return make_plan(Join{.condition = conjunction(tests), .hints = node_->as<Join>()->hints}, node_->inputs);
  }

  const PlanPtr& node_;
  Exprs alternatives_;
  ExprPtr rest_;
  Rewriting& work_;
};

bool is_whole_number(const DataType& type) { return type.kind >= TypeKind::int8 && type.kind <= TypeKind::int64; }

// The scan whose stored column this is.
const Scan* scan_of(const Plan& plan, ColumnId column) {
  const Scan* found = nullptr;
  for_each_node(plan, [&](const Plan& node) {
    if (node.is<Scan>() && std::ranges::contains(node.output, column, &Column::id)) found = node.as<Scan>();
  });
  return found;
}

// `CAST(k AS BIGINT) = other` hides the buckets of k. A value that does not fit k's type equals no k.
ExprPtr with_bare_bucket_key(const Plan& join, const ExprPtr& test) {
  for (std::size_t at = 0; at < 2 && test->op == Op::equal; ++at) {
    const Expr& cast = *test->args[at];
    if (cast.kind != ExprKind::cast || !is_column(*cast.args[0])) continue;
    const ExprPtr& key = cast.args[0];
    const Scan* scan = scan_of(join, key->column);
    const bool widens = is_whole_number(key->type) && is_whole_number(cast.type) && key->type.kind < cast.type.kind;
    if (!widens || scan == nullptr || !scan->table->buckets ||
        !std::ranges::contains(scan->table->buckets->by, key->name))
      continue;
    const Expr narrow{.kind = ExprKind::cast, .type = key->type, .name = "try_cast", .args = {test->args[1 - at]}};
    return predicate(Op::equal, {key, std::make_shared<const Expr>(narrow)});
  }
  return test;
}

// A file's bounds and a table's buckets are matched only against a test of the bare column.
ExprPtr with_bare_column(const ExprPtr& test) {
  const auto compared = test->op == Op::equal || test->op == Op::in ? as_literal_test(*test) : std::nullopt;
  if (!compared || compared->operand->args.size() != 1 || !is_column(*compared->operand->args[0])) return test;
  const Expr& wrapper = *compared->operand;
  const ExprPtr& column = wrapper.args[0];
  const DataType& type = column->type;
  if (is_call(wrapper, "year") && type.kind == TypeKind::date && test->op == Op::equal) {
    const Value& year = compared->literals[0]->value;
    if (year.is_null() || year.integer() < 1600 || year.integer() > 9000) return test;
    const auto first_day = [&](std::int64_t later) {
      return literal({days_from({static_cast<int>(year.integer() + later), 1, 1})}, type);
    };
    return conjunction(std::array{predicate(Op::greater_or_equal, {column, first_day(0)}),
                                  predicate(Op::less, {column, first_day(1)})});
  }
  const bool prints = wrapper.kind == ExprKind::cast && wrapper.type.kind == TypeKind::string;
  if (!prints || (!is_whole_number(type) && type.kind != TypeKind::date)) return test;
  Exprs args{column};
  for (const ExprPtr& text : compared->literals) {
    // '01' is the text of no number, although it can be read as one.
    const Value value = cast_value(text->value, text->type, type, false).value_or(Value{});
    if (value.is_null() || to_string(value, type) != text->value.text()) return test;
    args.push_back(literal(value, type));
  }
  return predicate(test->op, std::move(args));
}

}  // namespace

PlanPtr split_or(const PlanPtr& node, const NeededColumns& needed, Rewriting& work) {
  const auto* join = node->as<Join>();
  if (join == nullptr || join->type == JoinType::existence || join->single || !key_pairs(*node).empty()) return nullptr;
  const Exprs tests = conjuncts(join->condition);
  for (const ExprPtr& test : tests) {
    Exprs alternatives;
    add_alternatives(test, alternatives);
    const auto has_key = [&](const ExprPtr& each) {
      return !key_pairs(*join_of(JoinType::inner, node->inputs[0], node->inputs[1], each)).empty();
    };
    if (alternatives.size() < 2 || alternatives.size() > most_alternatives ||
        !std::ranges::all_of(alternatives, has_key))
      continue;
    if (!is_repeatable(*node)) return work.declined("an input would be read twice, and might not give the same rows");
    if (!is_safe_on_any_row(join->condition, work.rules))
      return work.declined("a part of the condition might fail on rows that do not reach it now");
    Exprs rest = tests;
    std::erase(rest, test);
    Message title = message("write the OR between {} and {} as a union of {} equi-joins", rows_label(*node->inputs[0]),
                            rows_label(*node->inputs[1]), alternatives.size());
    return work.made(SplitJoin(node, std::move(alternatives), conjunction(rest), work).plan(needed), std::move(title));
  }
  return nullptr;
}

// With each element once, a pair of rows still matches at most once.
PlanPtr explode_array(const PlanPtr& node, const NeededColumns& /*needed*/, Rewriting& work) {
  const auto* join = node->as<Join>();
  if (join == nullptr || !key_pairs(*node).empty()) return nullptr;
  Exprs tests = conjuncts(join->condition);
  for (ExprPtr& test : tests) {
    for (const Side side : both_sides) {
      if (!is_call(*test, "array_contains") || !reads_only(test->args[0], *node->input(side)) ||
          !reads_only(test->args[1], *node->input(other(side))) || !is_plain_key(test->args[1]) ||
          !is_safe_on_any_row(test->args[0], work.rules) || !is_safe_on_any_row(test->args[1], work.rules))
        continue;
      if (!can_broadcast(join->type, side))
        return work.declined("this join keeps the rows of the arrays, so one would appear once for each element");
      const ExprPtr array = test->args[0];
      const ExprPtr value = test->args[1];
      NamedExpr element{work.named("element", value).column, work.function("array_distinct", {array})};
      element.column.nullable = true;
      test = predicate(Op::equal, {value, column_ref(element.column)});
      Join keyed = *join;
      keyed.condition = conjunction(tests);
      return work.made(rejoined(*with_operator(*node, std::move(keyed)), side, exploded(node->input(side), element),
                                node->input(other(side))),
                       message("explode {} and join on its elements", to_string(*array)));
    }
  }
  return nullptr;
}

PlanPtr remove_casts(const PlanPtr& node, const NeededColumns& /*needed*/, Rewriting& work) {
  if (!node->is<Join, Filter>()) return nullptr;
  const PlanPtr plan = map_expressions(node, [&](const ExprPtr& condition) {
    Exprs tests = conjuncts(condition);
    bool changed = false;
    for (ExprPtr& test : tests) {
      ExprPtr bare = with_bare_column(test);
      if (bare == test && node->is<Join>() && work.has_try_cast) bare = with_bare_bucket_key(*node, test);
      if (bare == test) continue;
      work.made(nullptr, message("write the condition {} as {}", to_string(*test), to_string(*bare)));
      test = std::move(bare);
      changed = true;
    }
    return changed ? conjunction(tests) : condition;
  });
  return plan == node ? nullptr : plan;
}

}  // namespace joinscope::rewriting
