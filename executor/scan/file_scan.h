#pragma once

#include <mutex>
#include <vector>

#include "executor/parquet/footer.h"
#include "executor/storage/workspace.h"
#include "executor/tables/batch_reader.h"
#include "executor/vector/vector.h"
#include "model/plan/plan.h"

namespace joinscope::exec {

// What a scan reads of each file.
struct ScanColumns {
  const Table& table;
  std::vector<int> columns;  // positions in Table::columns
  std::vector<ExprPtr> filters;
  std::vector<Column> output;
};

// Through Arrow's readers, which take every format, type and encoding. Part of the Arrow module.
void scan_with_arrow(const ScanColumns& scan, const DataFile& file, ByteRange range, Worker& worker, const Sink& sink);

// A Parquet file whose footer is read once, whichever threads read its row groups.
class ParquetFile {
 public:
  // Skips the group if its statistics rule out the filters. Decodes it itself if it can decode every column.
  void scan(const ScanColumns& scan, const DataFile& file, int row_group, Worker& worker, const Sink& sink);

 private:
  std::mutex mutex_;
  std::optional<ParquetFooter> footer_;
};

}  // namespace joinscope::exec
