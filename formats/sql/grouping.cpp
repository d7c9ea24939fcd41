#include "formats/sql/grouping.h"

#include <fmt/format.h>

#include <algorithm>

namespace joinscope::formats::sql {

ExprPtr replace_parts(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replacement) {
  if (ExprPtr replaced = replacement(expr)) return replaced;
  Expr copy = *expr;
  for (ExprPtr& arg : copy.args) {
    const bool was_nullable = arg->nullable;
    arg = replace_parts(arg, replacement);
    copy.nullable |= arg->nullable && !was_nullable;
  }
  return copy.args == expr->args ? expr : std::make_shared<const Expr>(std::move(copy));
}

void Grouping::group_by(std::span<const ExprPtr> keys, std::span<const std::vector<std::size_t>> sets) {
  std::vector<std::size_t> places;
  for (const ExprPtr& key : keys) {
    const auto same = std::ranges::find_if(keys_, [&](const NamedExpr& each) { return same_expr(*each.expr, *key); });
    places.push_back(static_cast<std::size_t>(same - keys_.begin()));
    if (same != keys_.end()) continue;
    const auto read = std::ranges::find(input_->output, key->column, &Column::id);
    const bool is_input = key->kind == ExprKind::column && read != input_->output.end();
    keys_.push_back(is_input && sets.empty() ? passed_through(*read) : analysis_.named(to_string(*key), key));
    keys_.back().column.nullable |= !sets.empty();
  }
  if (sets.empty()) return;
  if (keys_.size() > 63) raise("over 63 columns are rolled up", "group by fewer");
  for (const auto& set : sets) {
    sets_.emplace_back();
    for (const std::size_t key : set) sets_.back().push_back(places[key]);
  }
  for (const NamedExpr& key : keys_) extracted_.grouping_keys.push_back(key.expr);
}

bool Grouping::is_key(const Expr& expr) const {
  return std::ranges::any_of(keys_, [&](const NamedExpr& key) { return same_expr(*key.expr, expr); });
}

ExprPtr Grouping::above(const ExprPtr& expr) {
  const auto ungrouped = [&](const ExprPtr& part) {
    return part->kind == ExprKind::column && !is_key(*part) &&
           std::ranges::contains(input_->output, part->column, &Column::id);
  };
  return replace_parts(expr, [&](const ExprPtr& part) -> ExprPtr {
    if (part->kind == ExprKind::literal && sets_.empty()) return part;
    for (const NamedExpr& key : keys_) {
      if (same_expr(*key.expr, *part)) return column_ref(key.column);
    }
    if (ungrouped(part)) {
      raise(fmt::format("{} is neither grouped by nor aggregated", part->name),
            fmt::format("add it to GROUP BY, or write first({})", part->name));
    }
    if (part->kind != ExprKind::opaque || part->args.empty() ||
        !std::ranges::all_of(
            part->args,
            [&](const ExprPtr& arg) { return std::ranges::contains(input_->output, arg->column, &Column::id); }) ||
        !std::ranges::any_of(part->args, ungrouped))
      return nullptr;
    // An unknown function of ungrouped columns can only be an aggregate.
    const auto function = std::make_shared<const Expr>(
        Expr{.kind = ExprKind::aggregate, .name = part->name.substr(0, part->name.find('(')), .args = part->args});
    return column_ref(
        extracted_.aggregates.emplace_back(function, analysis_.named(part->name, function).column).result);
  });
}

// Spark: ResolveGroupingAnalytics. Each row is repeated for each set, with nulls for the keys outside it.
PlanPtr Grouping::expanded() {
  Expand expand{.columns = input_->output};
  for (const NamedExpr& key : keys_) expand.columns.push_back(key.column);
  expand.columns.push_back(*extracted_.grouping_id);
  std::vector<std::int64_t> ids;
  for (const auto& set : sets_) {
    std::vector<ExprPtr>& row = expand.projections.emplace_back();
    for (const Column& column : input_->output) row.push_back(column_ref(column));
    std::int64_t id = 0;
    for (std::size_t key = 0; key < keys_.size(); ++key) {
      const bool kept = std::ranges::contains(set, key);
      row.push_back(kept ? keys_[key].expr : literal({}, keys_[key].column.type));
      id = id * 2 + (kept ? 0 : 1);
    }
    row.push_back(whole_literal(id, TypeKind::int64));
    ids.push_back(id);
  }
  std::ranges::sort(ids);
  if (std::ranges::adjacent_find(ids) != ids.end()) {
    expand.columns.push_back(analysis_.new_column("_gen_grouping_pos", {TypeKind::int32}, false));
    for (std::int64_t position = 0; auto& row : expand.projections) row.push_back(whole_literal(position++));
  }
  return analysis_.node(std::move(expand), {input_});
}

PlanPtr Grouping::plan() {
  if (sets_.empty()) return analysis_.node(Aggregate{.keys = keys_, .calls = extracted_.aggregates}, {input_});
  const PlanPtr copies = expanded();
  return analysis_.node(Aggregate{.keys = passed_through(std::span(copies->output).subspan(input_->output.size())),
                                  .calls = extracted_.aggregates},
                        {copies});
}

}  // namespace joinscope::formats::sql
