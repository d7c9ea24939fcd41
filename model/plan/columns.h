#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "model/plan/plan.h"

namespace joinscope {

using Exprs = std::vector<ExprPtr>;

// Among the arguments of a subquery expression, the subquery's own output columns do not count as read.
class ColumnSet {
 public:
  ColumnSet() = default;
  explicit ColumnSet(std::span<const Column> columns);
  explicit ColumnSet(const Expr& expr) { add(expr); }

  void add(ColumnId id);
  void add(const Expr& expr);
  void add(const ColumnSet& more);

  bool empty() const { return ids_.empty(); }
  bool contains(ColumnId id) const;
  bool covers(const Expr& expr) const;   // every column that it reads is here
  bool touches(const Expr& expr) const;  // some column that it reads is here
  const std::vector<ColumnId>& ids() const { return ids_; }

  // Those of `columns` that are here, in their order.
  std::vector<Column> among(std::span<const Column> columns) const;

 private:
  std::vector<ColumnId> ids_;  // ascending
};

ColumnSet columns_read(const Plan& node);
ColumnSet input_columns(const Plan& node);

using Substitution = std::unordered_map<ColumnId, ExprPtr>;
ExprPtr substitute(const ExprPtr& expr, const Substitution& replacements);
Substitution definitions(std::span<const NamedExpr> columns);  // leaves out columns that are passed through
Substitution by_position(std::span<const Column> from, std::span<const Column> to);

bool is_column(const Expr& expr);
bool contains_expr(std::span<const ExprPtr> exprs, const Expr& wanted);
bool same_columns(std::span<const Column> a, std::span<const Column> b);
std::vector<NamedExpr> passed_through(std::span<const Column> columns);
Exprs key_exprs(std::span<const NamedExpr> keys);
Exprs key_exprs(std::span<const SortKey> keys);
std::vector<SortKey> ascending(std::span<const ExprPtr> exprs);

// Each returns `input` itself where the new node would do nothing.
PlanPtr projected(const PlanPtr& input, std::span<const Column> columns);
PlanPtr renamed(const PlanPtr& input, std::span<const Column> columns, NodeId id = NodeId::none);  // by position
PlanPtr filtered(const PlanPtr& input, std::span<const ExprPtr> conditions, NodeId id = NodeId::none);

ExprPtr boolean_literal(bool value);
bool is_true(const Expr& expr);
bool is_false_or_null(const Expr& expr);

// Hands out column ids that a plan and its subqueries do not use.
class FreshColumns {
 public:
  explicit FreshColumns(const Plan& plan) { pass(plan); }
  Column make(std::string name, DataType type, bool nullable = true);
  Column like(const Column& column) { return make(column.name, column.type, column.nullable); }
  // A column stands for itself; any other expression gets a new one.
  NamedExpr name(const ExprPtr& expr);

 private:
  void pass(const Plan& plan);
  std::int64_t last_ = 0;
};

}  // namespace joinscope
