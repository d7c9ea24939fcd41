#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "model/tables/table.h"

namespace joinscope::exec {

struct ByteRange {
  std::int64_t start = 0;
  std::int64_t end = std::numeric_limits<std::int64_t>::max();
};

// The rows that Spark gives to one split of a file: the row groups whose midpoint it holds, or the lines that start
// in it. Each column has the type that `arrow_type` gives. A bad file raises a DiagnosticError.
class BatchReader {
 public:
  virtual ~BatchReader() = default;

  // Null at the end.
  virtual std::shared_ptr<arrow::RecordBatch> next() = 0;
};

// `columns` are positions in Table::columns, partition columns included; with none, batches still count their rows.
// The table and the file must outlive the reader, which works on the calling thread alone.
std::unique_ptr<BatchReader> read_split(const Table& table, const DataFile& file, ByteRange range,
                                        const std::vector<int>& columns);

}  // namespace joinscope::exec
