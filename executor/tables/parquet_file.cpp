#include <arrow/api.h>
#include <arrow/compute/cast.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include "executor/tables/arrow_bridge.h"
#include "executor/tables/file_formats.h"
#include "model/core/text.h"

namespace joinscope::exec {
namespace {

std::unique_ptr<parquet::arrow::FileReader> open_parquet(const std::string& path) {
  parquet::ArrowReaderProperties arrow_properties(/*use_threads=*/false);
  arrow_properties.set_batch_size(reader_batch_rows);
  arrow_properties.set_pre_buffer(false);
  arrow_properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_buffer_size(256 * kib);
  parquet::arrow::FileReaderBuilder builder;
  check_arrow(builder.OpenFile(path, /*memory_map=*/false, properties), path);
  return check_arrow(builder.properties(arrow_properties)->Build(), path);
}

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

class ParquetReader final : public BatchReader {
 public:
  ParquetReader(const Table& table, const DataFile& file, ByteRange range, const std::vector<int>& columns)
      : path_(file.path), schema_(arrow_schema(table, columns)), file_(open_parquet(path_)) {
    std::vector<int> groups;
    for (int at = 0; const RowGroup& group : file.row_groups) {
      if (group.midpoint >= range.start && group.midpoint < range.end) groups.push_back(at);
      ++at;
    }
    std::vector<int> leaves;
    for (const int column : columns) find_column(table.columns[static_cast<std::size_t>(column)], leaves);
    batches_ = check_arrow(file_->GetRecordBatchReader(groups, leaves), path_);
  }

  std::shared_ptr<arrow::RecordBatch> next() override {
    const auto batch = check_arrow(batches_->Next(), path_);
    if (!batch) return nullptr;
    arrow::compute::CastOptions options;
    options.allow_time_truncate = true;
    arrow::ArrayVector arrays;
    for (const auto& field : schema_->fields()) {
      auto array = batch->GetColumnByName(stored_names_[arrays.size()]);
      if (!array) array = check_arrow(arrow::MakeArrayOfNull(field->type(), batch->num_rows()));
      if (!array->type()->Equals(field->type()))
        array = check_arrow(arrow::compute::Cast(*array, field->type(), options), path_);
      arrays.push_back(std::move(array));
    }
    return arrow::RecordBatch::Make(schema_, batch->num_rows(), std::move(arrays));
  }

 private:
  // A column that the file lacks reads as null.
  void find_column(const Field& wanted, std::vector<int>& leaves) {
    stored_names_.emplace_back();
    for (const auto& stored : file_->manifest().schema_fields) {
      if (!same_name(stored.field->name(), wanted.name) || wanted.type.kind == TypeKind::null) continue;
      const DataType type = spark_type(*stored.field->type());
      if (type.kind != wanted.type.kind && type.kind != TypeKind::null &&
          !(is_numeric(type) && is_numeric(wanted.type))) {
        raise(fmt::format("column {:?} is {} in this file, but {} in the table", wanted.name, to_string(type),
                          to_string(wanted.type)),
              "give all of a table's files the same schema", {.file = path_});
      }
      if (!std::ranges::contains(stored_names_, stored.field->name())) add_leaves(stored, leaves);
      stored_names_.back() = stored.field->name();
    }
  }

  std::string path_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::vector<std::string> stored_names_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

std::vector<Field> stored_fields(const parquet::arrow::FileReader& reader, const std::string& path) {
  std::vector<Field> fields;
  for (const auto& stored : reader.manifest().schema_fields) {
    fields.push_back({stored.field->name(), spark_type(*stored.field->type())});
    if (fields.back().type.kind != TypeKind::unknown) continue;
    raise(fmt::format("column {:?} has the type {}, which joinscope cannot read", fields.back().name,
                      stored.field->type()->ToString()),
          R"(list the other columns and their types under "columns")", {.file = path});
  }
  return fields;
}

}  // namespace

std::vector<Field> parquet_fields(const std::string& path) { return stored_fields(*open_parquet(path), path); }

std::unique_ptr<BatchReader> read_parquet(const Table& table, const DataFile& file, ByteRange range,
                                          const std::vector<int>& columns) {
  return std::make_unique<ParquetReader>(table, file, range, columns);
}

}  // namespace joinscope::exec
