#include "executor/arrow_module.h"
#include "executor/expr/expression.h"
#include "executor/parquet/parquet_column.h"
#include "executor/parquet/thrift.h"
#include "executor/scan/file_scan.h"
#include "executor/vector/values.h"
#include "model/core/text.h"

namespace joinscope::exec {
namespace {

// A column of the scan that the row group stores in a form that we decode.
struct StoredLeaf {
  const ParquetFooter::Stored& column;
  const ParquetFooter::ColumnChunk& chunk;
};

std::optional<StoredLeaf> find_leaf(const ParquetFooter& footer, const ParquetFooter::Group& group,
                                    const Field& field) {
  const auto is_named = [&](const ParquetFooter::Stored& stored) { return same_name(stored.field.name, field.name); };
  const auto column = std::ranges::find_if(footer.columns, is_named);
  if (column == footer.columns.end() || field.type.kind == TypeKind::unknown || !(column->field.type == field.type))
    return {};
  const ParquetFooter::ColumnChunk& chunk = group.chunks[column->leaf];
  return chunk.is_decodable(column->optional) ? std::optional(StoredLeaf{*column, chunk}) : std::nullopt;
}

// Only of integers and strings: a NaN escapes the bounds of a float column.
std::optional<std::array<Value, 2>> bounds_of(const StoredLeaf& leaf) {
  using enum PlainForm::Kind;
  const PlainForm form = leaf.column.form;
  const auto bound = [&](const std::optional<std::string>& encoded) -> Value {
    if (encoded && form.kind == text) return {*encoded};
    if (!encoded || encoded->size() != form.width || storage_of(leaf.column.field.type) == Storage::real) return {};
    if (form.kind == int32) return {std::int64_t{load<std::int32_t>(encoded->data())}};
    return form.kind == bits64 ? Value{load<std::int64_t>(encoded->data())} : Value();
  };
  std::array bounds{bound(leaf.chunk.least), bound(leaf.chunk.greatest)};
  return bounds[0].is_null() || bounds[1].is_null() ? std::nullopt : std::optional(std::move(bounds));
}

// Whether the group's statistics show that no row passes `column OP literal` or `column IN (literals)`.
bool rules_out(const Expr& filter, const ScanColumns& scan, std::span<const std::optional<StoredLeaf>> leaves) {
  if (filter.kind != ExprKind::call || filter.args.size() < 2) return false;
  const bool turned = filter.name != "in" && filter.args[0]->kind == ExprKind::literal;
  const Expr& column = *filter.args[turned];
  if (column.kind != ExprKind::column || !std::ranges::contains(scan.output, column.column, &Column::id)) return false;
  const std::optional<StoredLeaf>& leaf = leaves[position_of(column.column, scan.output)];
  const auto bounds = leaf ? bounds_of(*leaf) : std::nullopt;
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

void decode_group(const ScanColumns& scan, const DataFile& file, std::span<const std::uint8_t> bytes, std::int64_t rows,
                  std::span<const std::optional<StoredLeaf>> leaves, Worker& worker, const Sink& sink) {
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
    const auto& [column, chunk] = *leaves[at];
    PageSource pages(bytes.subspan(chunk.start, chunk.size), chunk.codec, worker.memory.chunk_bytes() / leaves.size(),
                     worker.memory);
    columns.emplace_back(&batch.columns[at], ParquetColumn(std::move(pages), column.form, storage_of(type),
                                                           column.optional, worker.memory));
  }
  for (std::int64_t left = rows; left > 0; left -= static_cast<std::int64_t>(batch.rows)) {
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
  const MappedFile mapped(file.path);
  {
    const std::scoped_lock lock(mutex_);
    if (!footer_) footer_ = read_footer(mapped.bytes());
  }
  require_sound(std::ssize(mapped.bytes()) == file.size.count && row_group < std::ssize(footer_->groups));
  const ParquetFooter::Group& group = footer_->groups[row_group];
  std::vector<std::optional<StoredLeaf>> leaves;
  bool decodable = true;
  for (const int column : scan.columns) {
    const bool stored = column < std::ssize(scan.table.columns) - scan.table.partition_columns;
    leaves.push_back(stored ? find_leaf(*footer_, group, scan.table.columns[column]) : std::nullopt);
    decodable &= !stored || leaves.back();
  }
  const auto excludes = [&](const ExprPtr& filter) { return rules_out(*filter, scan, leaves); };
  if (std::ranges::any_of(scan.filters, excludes)) return;
  if (decodable) return decode_group(scan, file, mapped.bytes(), group.rows, leaves, worker, sink);
  const std::int64_t midpoint = file.row_groups[row_group].midpoint;
  arrow_module().scan(scan, file, {midpoint, midpoint + 1}, worker, sink);
} catch (const DamagedFile&) {
  raise_damaged(file.path);
}

}  // namespace joinscope::exec
