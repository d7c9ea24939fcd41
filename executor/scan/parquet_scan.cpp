#include <arrow/io/file.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include "executor/expr/expression.h"
#include "executor/scan/file_scan.h"
#include "executor/scan/parquet_column.h"
#include "executor/tables/arrow_bridge.h"
#include "executor/vector/values.h"
#include "model/core/text.h"

namespace joinscope::exec {
namespace {

// A column of the scan that the file stores in a form that we decode.
struct StoredLeaf {
  int leaf = 0;
  PlainForm form;
};

std::optional<StoredLeaf> find_leaf(const parquet::RowGroupMetaData& group, const Field& field) {
  const parquet::SchemaDescriptor& schema = *group.schema();
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
    const parquet::schema::Node& root = *schema.GetColumnRoot(leaf);
    if (!root.is_primitive() || !same_name(root.name(), field.name)) continue;
    if (const auto form = plain_form(*schema.Column(leaf), *group.ColumnChunk(leaf), field.type))
      return StoredLeaf{leaf, *form};
    break;
  }
  return {};
}

// Only of integers and strings: a NaN escapes the bounds of a float column.
std::optional<std::array<Value, 2>> bounds_of(const parquet::Statistics& statistics, PlainForm form,
                                              const DataType& type) {
  using enum PlainForm::Kind;
  if (!statistics.HasMinMax()) return {};
  const auto bound = [&](const std::string& encoded) -> Value {
    if (form.kind == text) return {encoded};
    if (encoded.size() != form.width || storage_of(type) == Storage::real) return {};
    if (form.kind == int32) return {std::int64_t{load<std::int32_t>(encoded.data())}};
    return form.kind == bits64 ? Value{load<std::int64_t>(encoded.data())} : Value();
  };
  std::array bounds{bound(statistics.EncodeMin()), bound(statistics.EncodeMax())};
  return bounds[0].is_null() || bounds[1].is_null() ? std::nullopt : std::optional(std::move(bounds));
}

// Whether the group's statistics show that no row passes `column OP literal` or `column IN (literals)`.
bool rules_out(const Expr& filter, const ScanColumns& scan, std::span<const std::optional<StoredLeaf>> leaves,
               const parquet::RowGroupMetaData& group) {
  if (filter.kind != ExprKind::call || filter.args.size() < 2) return false;
  const bool turned = filter.name != "in" && filter.args[0]->kind == ExprKind::literal;
  const Expr& column = *filter.args[turned];
  if (column.kind != ExprKind::column || !std::ranges::contains(scan.output, column.column, &Column::id)) return false;
  const std::optional<StoredLeaf>& leaf = leaves[position_of(column.column, scan.output)];
  const auto statistics = leaf ? group.ColumnChunk(leaf->leaf)->statistics() : nullptr;
  const auto bounds = statistics ? bounds_of(*statistics, leaf->form, column.type) : std::nullopt;
  if (!bounds) return false;
  const auto& [least, greatest] = *bounds;
  return std::ranges::all_of(filter.args, [&](const ExprPtr& arg) {
    if (arg.get() == &column) return arg != filter.args[!turned];
    if (arg->kind != ExprKind::literal || !(arg->type == column.type) || arg->value.is_null()) return false;
    const Value& value = arg->value;
    if (filter.name == "=" || filter.name == "in") return value < least || value > greatest;
    if (filter.name == (turned ? ">" : "<")) return least >= value;
    if (filter.name == (turned ? ">=" : "<=")) return least > value;
    if (filter.name == (turned ? "<" : ">")) return greatest <= value;
    return filter.name == (turned ? "<=" : ">=") && greatest < value;
  });
}

void decode_group(const ScanColumns& scan, const DataFile& file, arrow::io::RandomAccessFile& bytes,
                  const parquet::RowGroupMetaData& group, std::span<const std::optional<StoredLeaf>> leaves,
                  Worker& worker, const Sink& sink) {
  const int first_partition_column = static_cast<int>(scan.table.columns.size()) - scan.table.partition_columns;
  Batch batch{0, std::vector<Vector>(leaves.size())};
  std::vector<std::pair<Vector*, ParquetColumn>> columns;
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const DataType& type = scan.table.columns[scan.columns[at]].type;
    if (!leaves[at]) {
      batch.columns[at] =
          repeated(file.partition_values[scan.columns[at] - first_partition_column], type, worker.scratch);
      continue;
    }
    const parquet::ColumnDescriptor& column = *group.schema()->Column(leaves[at]->leaf);
    PageSource pages(bytes, column, *group.ColumnChunk(leaves[at]->leaf), worker.memory.chunk_bytes() / leaves.size(),
                     worker.memory);
    columns.emplace_back(&batch.columns[at], ParquetColumn(std::move(pages), leaves[at]->form, storage_of(type),
                                                           column.max_definition_level() > 0, worker.memory));
  }
  for (std::int64_t left = group.num_rows(); left > 0; left -= static_cast<std::int64_t>(batch.rows)) {
    const Scratch::Frame frame(worker.scratch);
    batch.rows = std::min<std::size_t>(batch_rows, left);
    for (auto& [vector, column] : columns) batch.rows = std::min(batch.rows, column.available());
    for (auto& [vector, column] : columns) *vector = column.read(batch.rows, worker.scratch);
    sink(batch);
  }
}

}  // namespace

void ParquetFile::scan(const ScanColumns& scan, const DataFile& file, int row_group, Worker& worker,
                       const Sink& sink) try {
  const auto bytes = check_arrow(arrow::io::MemoryMappedFile::Open(file.path, arrow::io::FileMode::READ), file.path);
  {
    const std::scoped_lock lock(mutex_);
    if (!footer_) footer_ = parquet::ReadMetaData(bytes);
  }
  const auto group = footer_->RowGroup(row_group);
  std::vector<std::optional<StoredLeaf>> leaves;
  bool decodable = true;
  for (const int column : scan.columns) {
    const bool stored = column < std::ssize(scan.table.columns) - scan.table.partition_columns;
    leaves.push_back(stored ? find_leaf(*group, scan.table.columns[column]) : std::nullopt);
    decodable &= !stored || leaves.back();
  }
  const auto excludes = [&](const ExprPtr& filter) { return rules_out(*filter, scan, leaves, *group); };
  if (std::ranges::any_of(scan.filters, excludes)) return;
  if (decodable) return decode_group(scan, file, *bytes, *group, leaves, worker, sink);
  const std::int64_t midpoint = file.row_groups[row_group].midpoint;
  scan_with_arrow(scan, file, {midpoint, midpoint + 1}, worker, sink);
} catch (const parquet::ParquetException& error) {
  raise(error.what(), "check that the file is whole", {.file = file.path});
}

}  // namespace joinscope::exec
