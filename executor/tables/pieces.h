#pragma once

#include <cstddef>
#include <vector>

#include "executor/tables/batch_reader.h"

namespace joinscope::exec {

struct FilePiece {
  std::size_t file = 0;
  ByteRange range;
  std::int64_t bytes = 0;
};

// The table in file order, cut small enough to share among threads: by row group, or every few MiB of text.
std::vector<FilePiece> pieces_of(const Table& table);

}  // namespace joinscope::exec
