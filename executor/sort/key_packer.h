#pragma once

#include <span>

#include "executor/sort/compare.h"

namespace joinscope::exec {

// Each row's sort keys as one number that orders as they do. Every key takes only the bits in which its values
// differ, so several columns and short strings usually fit.
struct PackedKeys {
  Array<std::uint64_t> words;
  int bits = 0;
  bool exact = true;  // false: rows with equal words may still differ
};

// The words of the batches' rows, one batch after another, in at most `most_bits` bits. Columns must be flat.
PackedKeys pack_keys(std::span<const Batch> batches, std::span<const Direction> directions, int most_bits,
                     Memory& memory);

// The stable order of rows by their flat keys.
Array<RowIndex> sort_order(const Batch& keys, std::span<const Direction> directions, Memory& memory);

}  // namespace joinscope::exec
