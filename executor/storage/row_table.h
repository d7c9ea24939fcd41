#pragma once

#include <span>
#include <vector>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// A broadcast's rows, each with its columns side by side: a probe reads rows at random, and so misses the cache once
// for a row and not once for each column. One more row, of nulls, stands for no match.
class RowTable {
 public:
  RowTable(std::span<const Storage> layout, const std::vector<bool>& nullable, std::size_t rows, Memory& memory);

  // From any thread, each to rows of its own. The columns must be flat, and their strings must last.
  void write(std::size_t first, const Batch& batch);

  // `no_row` gives nulls, and so do the columns that are not `wanted`.
  Batch fetch(const RowIndex* rows, std::size_t count, const std::vector<bool>& wanted, Scratch& scratch) const;
  void read(Scratch& scratch, const Sink& sink) const;

 private:
  struct Slot {
    Storage storage;
    std::size_t offset = 0;
    std::size_t null_offset = 0;  // 0 if the column has no null
  };

  std::vector<Slot> slots_;
  std::size_t width_ = 0;
  std::size_t rows_;
  Buffer buffer_;
};

}  // namespace joinscope::exec
