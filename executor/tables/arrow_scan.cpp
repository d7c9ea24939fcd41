#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "executor/scan/file_scan.h"
#include "executor/tables/arrow_bridge.h"
#include "executor/vector/values.h"

namespace joinscope::exec {
namespace {

template <class Held, class Read>
Vector from_arrow(const arrow::Array& array, Storage storage, Scratch& scratch, Read read) {
  const auto rows = static_cast<std::size_t>(array.length());
  auto* values = scratch.array<Held>(rows);
  auto* nulls = array.null_count() > 0 ? scratch.array<std::uint8_t>(rows) : nullptr;
  for (std::int64_t row = 0; row < array.length(); ++row) {
    if (nulls) nulls[row] = array.IsNull(row);
    values[row] = nulls && nulls[row] ? Held{} : Held(read(row));
  }
  return {.storage = storage, .values = values, .nulls = nulls};
}

template <class Stored, class Held>
Vector numbers_from_arrow(const arrow::Array& array, Storage storage, Scratch& scratch) {
  const auto* values = array.data()->GetValues<Stored>(1);
  return from_arrow<Held>(array, storage, scratch, [values](std::int64_t row) { return values[row]; });
}

Vector vector_of(const arrow::Array& array, const DataType& type, Scratch& scratch) {
  switch (type.kind) {
    case TypeKind::int32:
    case TypeKind::date: return numbers_from_arrow<std::int32_t, std::int64_t>(array, Storage::integer, scratch);
    case TypeKind::int64:
    case TypeKind::timestamp:
    case TypeKind::float64: return numbers_from_arrow<std::int64_t, std::int64_t>(array, storage_of(type), scratch);
    case TypeKind::string:
    case TypeKind::binary:
      return from_arrow<Text>(array, Storage::text, scratch, [&](std::int64_t row) {
        return Text::of(static_cast<const arrow::BinaryArray&>(array).GetView(row));
      });
    default: break;
  }
  VectorBuilder builder(type, array.length(), scratch);
  for (std::int64_t row = 0; row < array.length(); ++row) builder.set(row, value_at(array, row));
  return builder.vector();
}

}  // namespace

void scan_with_arrow(const ScanColumns& scan, const DataFile& file, ByteRange range, Worker& worker, const Sink& sink) {
  const auto reader = read_split(scan.table, file, range, scan.columns);
  while (const auto records = reader->next()) {
    for (std::int64_t first = 0; first < records->num_rows(); first += batch_rows) {
      const Scratch::Frame frame(worker.scratch);
      const auto part = records->Slice(first, batch_rows);
      Batch batch{static_cast<std::size_t>(part->num_rows()), {}};
      for (int at = 0; at < part->num_columns(); ++at) {
        batch.columns.push_back(
            vector_of(*part->column(at), scan.table.columns[scan.columns[at]].type, worker.scratch));
      }
      sink(batch);
    }
  }
}

}  // namespace joinscope::exec
