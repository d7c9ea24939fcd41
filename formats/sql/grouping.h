#pragma once

#include "formats/sql/binder.h"

namespace joinscope::formats::sql {

// The GROUP BY of one SELECT.
class Grouping {
 public:
  Grouping(Analysis& analysis, Extracted& extracted, PlanPtr input)
      : analysis_(analysis), extracted_(extracted), input_(std::move(input)) {}

  // `sets` holds indices into `keys`.
  void group_by(std::span<const ExprPtr> keys, std::span<const std::vector<std::size_t>> sets);
  bool is_key(const Expr& expr) const;

  // The expression as it is computed above the aggregate. Raises a DiagnosticError if it reads a column not grouped by.
  ExprPtr above(const ExprPtr& expr);

  // Call it after `above`, which may find aggregates.
  PlanPtr plan();

 private:
  PlanPtr expanded();

  Analysis& analysis_;
  Extracted& extracted_;
  PlanPtr input_;
  std::vector<NamedExpr> keys_;
  std::vector<std::vector<std::size_t>> sets_;
};

// Top-down: replaces the largest parts for which `replacement` gives something.
ExprPtr replace_parts(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replacement);

}  // namespace joinscope::formats::sql
