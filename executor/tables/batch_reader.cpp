#include "executor/tables/batch_reader.h"

#include <arrow/api.h>

#include "executor/tables/arrow_bridge.h"
#include "executor/tables/file_formats.h"

namespace joinscope::exec {
namespace {

int stored_columns(const Table& table) { return static_cast<int>(table.columns.size()) - table.partition_columns; }

class PartitionedReader final : public BatchReader {
 public:
  PartitionedReader(std::unique_ptr<BatchReader> stored, const Table& table, const DataFile& file,
                    const std::vector<int>& columns)
      : stored_(std::move(stored)), schema_(arrow_schema(table, columns)) {
    for (const int column : columns) {
      auto& constant = constants_.emplace_back();
      if (column < stored_columns(table)) continue;
      const Value& value = file.partition_values[static_cast<std::size_t>(column - stored_columns(table))];
      constant = check_arrow(to_array({&value, 1}, table.columns[static_cast<std::size_t>(column)].type)->GetScalar(0));
    }
  }

  std::shared_ptr<arrow::RecordBatch> next() override {
    const auto batch = stored_->next();
    if (!batch) return nullptr;
    arrow::ArrayVector arrays;
    int next_stored = 0;
    for (const auto& constant : constants_) {
      arrays.push_back(constant ? check_arrow(arrow::MakeArrayFromScalar(*constant, batch->num_rows()))
                                : batch->column(next_stored++));
    }
    return arrow::RecordBatch::Make(schema_, batch->num_rows(), std::move(arrays));
  }

 private:
  std::unique_ptr<BatchReader> stored_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::shared_ptr<arrow::Scalar>> constants_;  // null for a stored column
};

}  // namespace

std::shared_ptr<arrow::Schema> arrow_schema(const Table& table, const std::vector<int>& columns) {
  arrow::FieldVector fields;
  for (const int column : columns) {
    const Field& field = table.columns[static_cast<std::size_t>(column)];
    fields.push_back(arrow::field(field.name, arrow_type(field.type)));
  }
  return arrow::schema(std::move(fields));
}

RowBatcher::RowBatcher(const Table& table, const std::vector<int>& columns) : schema_(arrow_schema(table, columns)) {
  for (const auto& field : schema_->fields()) builders_.push_back(check_arrow(arrow::MakeBuilder(field->type())));
}

RowBatcher::~RowBatcher() = default;

std::shared_ptr<arrow::RecordBatch> RowBatcher::fill(const std::function<std::int64_t()>& add_rows,
                                                     const std::function<std::int64_t()>& position) {
  const std::int64_t end = position() + 32 * mib;
  std::int64_t rows = 0;
  for (std::int64_t added = 0; added >= 0; added = add_rows()) {
    rows += added;
    if (rows >= reader_batch_rows || (rows > 0 && position() > end)) break;
  }
  if (rows == 0) return nullptr;
  arrow::ArrayVector arrays;
  for (const auto& builder : builders_) arrays.push_back(check_arrow(builder->Finish()));
  return arrow::RecordBatch::Make(schema_, rows, std::move(arrays));
}

std::unique_ptr<BatchReader> read_split(const Table& table, const DataFile& file, ByteRange range,
                                        const std::vector<int>& columns) {
  std::vector<int> stored = columns;
  std::erase_if(stored, [&](int column) { return column >= stored_columns(table); });
  const auto read = table.format == FileFormat::csv    ? read_csv
                    : table.format == FileFormat::json ? read_json
                                                       : read_parquet;
  auto reader = read(table, file, range, stored);
  if (stored.size() == columns.size()) return reader;
  return std::make_unique<PartitionedReader>(std::move(reader), table, file, columns);
}

}  // namespace joinscope::exec
