#include "executor/storage/row_table.h"

#include <numeric>

namespace joinscope::exec {
namespace {

constexpr std::size_t row_lead = 24;

template <class T>
void put_column(const T* __restrict values, std::size_t count, std::byte* first, std::size_t width) {
  for (std::size_t row = 0; row < count; ++row) std::memcpy(first + row * width, values + row, sizeof(T));
}

// The first column to be taken fetches each whole row ahead, so that the others find it in the cache.
template <class T>
const T* take_column(const std::byte* const* rows, std::size_t count, std::size_t offset, std::size_t fetch_width,
                     Scratch& scratch) {
  T* __restrict out = scratch.array<T>(count);
  if (fetch_width == 0) {
    for (std::size_t row = 0; row < count; ++row) out[row] = load<T>(rows[row] + offset);
    return out;
  }
  for (std::size_t row = 0; row < count; ++row) {
    __builtin_prefetch(rows[row + row_lead] + offset);
    __builtin_prefetch(rows[row + row_lead] + fetch_width - 1);
    out[row] = load<T>(rows[row] + offset);
  }
  return out;
}

}  // namespace

RowTable::RowTable(std::span<const Storage> layout, const std::vector<bool>& nullable, std::size_t rows, Memory& memory)
    : rows_(rows) {
  for (const Storage storage : layout) slots_.push_back({storage, std::exchange(width_, width_ + width_of(storage))});
  const std::size_t value_bytes = width_;
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    if (nullable[at]) slots_[at].null_offset = width_++;
  }
  width_ = (width_ + 7) / 8 * 8;
  buffer_ = memory.allocate((rows + 1) * width_);
  std::byte* no_match = buffer_.as<std::byte>() + rows * width_;
  std::memset(no_match, 0, value_bytes);
  std::memset(no_match + value_bytes, 1, width_ - value_bytes);
}

void RowTable::write(std::size_t first, const Batch& batch) {
  constexpr std::size_t block_rows = 256;  // whose rows stay in the nearest cache from one column to the next
  for (std::size_t done = 0; done < batch.rows; done += block_rows) {
    const std::size_t count = std::min(block_rows, batch.rows - done);
    std::byte* rows = buffer_.as<std::byte>() + (first + done) * width_;
    for (std::size_t at = 0; at < slots_.size(); ++at) {
      const Vector column = slice(batch.columns[at], done);
      if (width_of(column.storage) == 8) {
        put_column(column.as<std::uint64_t>(), count, rows + slots_[at].offset, width_);
      } else {
        put_column(column.as<Text>(), count, rows + slots_[at].offset, width_);
      }
      const auto* nulls = column.nulls ? column.nulls : reinterpret_cast<const std::uint8_t*>(all_zero_index());
      if (slots_[at].null_offset > 0) put_column(nulls, count, rows + slots_[at].null_offset, width_);
    }
  }
}

Batch RowTable::fetch(const RowIndex* rows, std::size_t count, const std::vector<bool>& wanted,
                      Scratch& scratch) const {
  const std::byte* base = buffer_.as<std::byte>();
  auto* __restrict places = scratch.array<const std::byte*>(count + row_lead);
  auto* __restrict missing = scratch.array<std::uint8_t>(count);
  const auto last = static_cast<RowIndex>(rows_);
  const auto width = static_cast<std::uint32_t>(width_);
  for (std::size_t row = 0; row < count; ++row) places[row] = base + std::size_t{std::min(rows[row], last)} * width;
  for (std::size_t row = 0; row < count; ++row) missing[row] = rows[row] == no_row;
  std::fill_n(places + count, row_lead, base);
  const bool any_missing = std::memchr(missing, 1, count) != nullptr;

  Batch batch{count, {}};
  std::size_t fetch_width = rows_ * width_ > (1U << 20U) ? width_ : 0;
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    const auto& [storage, offset, null_offset] = slots_[at];
    Vector& column = batch.columns.emplace_back(null_vector(storage));
    if (!wanted[at]) continue;
    if (width_of(storage) == 8) {
      column.values = take_column<std::uint64_t>(places, count, offset, std::exchange(fetch_width, 0), scratch);
    } else {
      column.values = take_column<Text>(places, count, offset, std::exchange(fetch_width, 0), scratch);
    }
    column.nulls = null_offset > 0 ? take_column<std::uint8_t>(places, count, null_offset, 0, scratch)
                   : any_missing   ? missing
                                   : nullptr;
  }
  return batch;
}

void RowTable::read(Scratch& scratch, const Sink& sink) const {
  const std::vector<bool> all(slots_.size(), true);
  for (std::size_t first = 0; first < rows_; first += batch_rows) {
    const Scratch::Frame frame(scratch);
    const std::size_t count = std::min(batch_rows, rows_ - first);
    auto* rows = scratch.array<RowIndex>(count);
    std::iota(rows, rows + count, first);
    sink(fetch(rows, count, all, scratch));
  }
}

}  // namespace joinscope::exec
