#pragma once

#include <span>
#include <vector>

#include "executor/expr/expression.h"
#include "executor/sort/compare.h"
#include "executor/storage/spool.h"

namespace joinscope::exec {

struct SortOrder {
  SortOrder(std::span<const SortKey> sort_keys, const Binding& binding);

  std::vector<Storage> layout;  // of the rows
  Projection keys;
  std::vector<Direction> directions;
};

// Sorts rows of any number. Only their order is sorted: the columns are gathered when something reads them. Past its
// share of the budget it writes sorted runs, and merges them at the end.
class Sorter {
 public:
  // Rows past the first `wanted` may be dropped.
  Sorter(const SortOrder& order, Worker& worker, std::size_t wanted = SIZE_MAX);

  void add(const Batch& batch);
  void finish(const Sink& sink);
  void finish(Spool& spool);

 private:
  Chunk sorted(RowStore& rows) const;
  void spill_run();
  void merge(std::span<const Spool> runs, const Sink& sink) const;

  const SortOrder& order_;
  Worker& worker_;
  std::size_t wanted_;
  RowStore rows_;
  std::vector<Spool> runs_;
};

}  // namespace joinscope::exec
