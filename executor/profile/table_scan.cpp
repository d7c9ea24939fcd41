#include "executor/profile/table_scan.h"

#include <arrow/api.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "executor/tables/arrow_bridge.h"

namespace joinscope::exec {

TableScan::TableScan(Table table, const Job& job)
    : table_(std::move(table)), job_(job), pieces_(pieces_of(table_)), first_rows_(pieces_.size() + 1) {
  start_pass("counting the rows of");
  tbb::parallel_for(0UZ, pieces(), [&](std::size_t piece) {
    first_rows_[piece + 1] = count_rows(piece);
    job_.report(activity_, (done_ += 1) / static_cast<double>(pieces()));
  });
  for (DataFile& file : table_.files) file.rows = 0;
  for (std::size_t piece = 0; piece < pieces(); ++piece) {
    table_.files[pieces_[piece].file].rows += first_rows_[piece + 1];
    first_rows_[piece + 1] += first_rows_[piece];
  }
}

std::int64_t TableScan::count_rows(std::size_t piece) const {
  const ByteRange range = pieces_[piece].range;
  std::int64_t rows = 0;
  if (table_.format == FileFormat::parquet) {
    for (const RowGroup& group : table_.files[pieces_[piece].file].row_groups) {
      if (group.midpoint >= range.start && group.midpoint < range.end) rows += group.rows;
    }
    return rows;
  }
  // Which records are malformed depends on the columns read.
  const auto reader = open(piece, table_.options.contains("mode") ? all_columns() : std::vector<int>{});
  while (const auto batch = reader->next()) {
    job_.raise_if_stopped();
    rows += batch->num_rows();
  }
  return rows;
}

std::vector<int> TableScan::all_columns() const {
  std::vector<int> columns(table_.columns.size());
  std::ranges::iota(columns, 0);
  return columns;
}

std::unique_ptr<BatchReader> TableScan::open(std::size_t piece, const std::vector<int>& columns) const {
  return read_split(table_, table_.files[pieces_[piece].file], pieces_[piece].range, columns);
}

void TableScan::start_pass(std::string_view activity) {
  activity_ = std::string(activity) + " " + table_.name;
  done_ = 0;
}

void TableScan::read(std::size_t piece, const std::vector<int>& columns, const BatchVisitor& visit) {
  const bool reads_all = table_.options.contains("mode");
  const auto reader = open(piece, reads_all ? all_columns() : columns);
  std::int64_t row = first_rows_[piece];
  while (const auto batch = reader->next()) {
    job_.raise_if_stopped();
    if (row + batch->num_rows() > first_rows_[piece + 1]) break;
    visit(reads_all ? *check_arrow(batch->SelectColumns(columns)) : *batch, row);
    row += batch->num_rows();
    job_.report(activity_, (done_ += static_cast<double>(batch->num_rows())) / static_cast<double>(rows()));
  }
  if (row != first_rows_[piece + 1])
    raise("the file changed while it was read", "try again once it is written",
          {.file = table_.files[pieces_[piece].file].path});
}

std::vector<Row> TableScan::fetch(std::span<const std::int64_t> numbers) const {
  std::vector<Row> found(numbers.size());
  tbb::parallel_for(0UZ, pieces(), [&](std::size_t piece) {
    auto next = std::ranges::lower_bound(numbers, first_rows_[piece]);
    const auto end = std::ranges::lower_bound(numbers, first_rows_[piece + 1]);
    const auto reader = next == end ? nullptr : open(piece, all_columns());
    for (std::int64_t first = first_rows_[piece]; next != end;) {
      job_.raise_if_stopped();
      const auto batch = reader->next();
      if (!batch) break;
      for (; next != end && *next < first + batch->num_rows(); ++next)
        found[static_cast<std::size_t>(next - numbers.begin())] = row_at(*batch, *next - first);
      first += batch->num_rows();
    }
  });
  std::erase(found, Row{});
  return found;
}

Row row_at(const arrow::RecordBatch& batch, std::int64_t row) {
  Row values;
  values.reserve(batch.columns().size());
  for (const auto& array : batch.columns()) values.push_back(value_at(*array, row));
  return values;
}

}  // namespace joinscope::exec
