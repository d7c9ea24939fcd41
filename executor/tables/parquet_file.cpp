#include <arrow/api.h>
#include <arrow/compute/cast.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "executor/tables/arrow_bridge.h"
#include "executor/tables/file_formats.h"
#include "executor/tables/reader_options.h"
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

// parquet-java: ParquetMetadataConverter.filterFileMetaDataByMidpoint.
std::vector<RowGroup> row_groups_of(const parquet::FileMetaData& footer, const std::string& path) try {
  std::vector<RowGroup> groups;
  for (int at = 0; at < footer.num_row_groups(); ++at) {
    const auto group = footer.RowGroup(at);
    std::int64_t start = 0;
    std::int64_t bytes = 0;
    for (int column = group->num_columns() - 1; column >= 0; --column) {
      const auto chunk = group->ColumnChunk(column);
      const bool starts_with_dictionary = chunk->has_dictionary_page() && chunk->dictionary_page_offset() > 0;
      start = starts_with_dictionary ? chunk->dictionary_page_offset() : chunk->data_page_offset();
      bytes += chunk->total_compressed_size();
    }
    groups.push_back({start + bytes / 2, group->num_rows()});
  }
  return groups;
} catch (const parquet::ParquetException& error) {
  raise(error.what(), "check that the file is whole", {.file = path});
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
    for (int at = 0; const RowGroup& group : row_groups_of(*file_->parquet_reader()->metadata(), path_)) {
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

std::vector<Field> parquet_columns(Table& table, const Job& job) {
  const bool merges = ReaderOptions(table).flag("mergeschema");
  std::vector<std::vector<Field>> schemas(table.files.size());
  tbb::parallel_for(0UZ, table.files.size(), [&](std::size_t at) {
    job.raise_if_stopped();
    DataFile& file = table.files[at];
    const auto reader = open_parquet(file.path);
    file.row_groups = row_groups_of(*reader->parquet_reader()->metadata(), file.path);
    for (const RowGroup& group : file.row_groups) file.rows += group.rows;
    if (table.columns.empty() && (at == 0 || merges)) schemas[at] = stored_fields(*reader, file.path);
  });
  std::vector<Field> columns = std::move(schemas.front());
  for (const auto& schema : std::span(schemas).subspan(1)) {
    for (const Field& field : schema) {
      if (std::ranges::none_of(columns, [&](const Field& known) { return same_name(known.name, field.name); }))
        columns.push_back(field);
    }
  }
  return columns;
}

std::unique_ptr<BatchReader> read_parquet(const Table& table, const DataFile& file, ByteRange range,
                                          const std::vector<int>& columns) {
  return std::make_unique<ParquetReader>(table, file, range, columns);
}

}  // namespace joinscope::exec
