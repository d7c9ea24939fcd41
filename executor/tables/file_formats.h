#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "executor/tables/batch_reader.h"
#include "model/core/job.h"

// What each file format provides. The readers know only the columns that are stored in the files.
namespace joinscope::exec {

inline constexpr std::int64_t reader_batch_rows = 32768;
inline constexpr std::string_view null_partition = "__HIVE_DEFAULT_PARTITION__";

// Also fills in each file's rows and row groups.
std::vector<Field> parquet_columns(Table& table, const Job& job);

// The rest is in the Arrow module.
std::vector<Field> parquet_fields(const std::string& path);
std::vector<Field> csv_columns(const Table& table, const Job& job);
std::vector<Field> json_columns(const Table& table, const Job& job);

std::unique_ptr<BatchReader> read_parquet(const Table& table, const DataFile& file, ByteRange range,
                                          const std::vector<int>& columns);
std::unique_ptr<BatchReader> read_csv(const Table& table, const DataFile& file, ByteRange range,
                                      const std::vector<int>& columns);
std::unique_ptr<BatchReader> read_json(const Table& table, const DataFile& file, ByteRange range,
                                       const std::vector<int>& columns);

// Gathers the rows of a text file into batches.
class RowBatcher {
 public:
  RowBatcher(const Table& table, const std::vector<int>& columns);
  ~RowBatcher();

  arrow::ArrayBuilder& builder(std::size_t at) { return *builders_[at]; }

  // `add_rows` appends to every builder, and returns how many rows that was, or -1 at the end of the split.
  std::shared_ptr<arrow::RecordBatch> fill(const std::function<std::int64_t()>& add_rows,
                                           const std::function<std::int64_t()>& position);

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
};

std::shared_ptr<arrow::Schema> arrow_schema(const Table& table, const std::vector<int>& columns);

}  // namespace joinscope::exec
