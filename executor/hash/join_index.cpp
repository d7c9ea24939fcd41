#include "executor/hash/join_index.h"

#include <numeric>

#include "executor/simd/simd.h"

namespace joinscope::exec {

JoinIndex::JoinIndex(const Batch& keys, std::span<const DataType> types, Memory& memory, Scratch& scratch)
    : direct_(memory), starts_(memory), rows_(memory) {
  const Scratch::Frame frame(scratch);
  const std::uint8_t* nulls = any_null(keys.columns, keys.rows, scratch);
  stored_ = nulls ? std::count(nulls, nulls + keys.rows, 0) : keys.rows;
  const Array<RowIndex> ids(memory, keys.rows);
  if (!number_directly(keys, nulls, ids.data())) {
    table_.emplace(types, false, memory);
    number_by_hash(keys, nulls, ids.data(), scratch);
  }
  if (distinct_ < keys.rows) group_rows(ids.data(), keys.rows);
}

bool JoinIndex::number_directly(const Batch& keys, const std::uint8_t* nulls, RowIndex* ids) {
  if (keys.columns.size() != 1 || keys.columns[0].storage != Storage::integer || keys.rows == 0) return false;
  const auto* values = keys.columns[0].as<std::int64_t>();
  const simd::Spread spread = simd::spread_of(values, keys.rows);
  const std::uint64_t range = static_cast<std::uint64_t>(spread.greatest) - spread.least;
  // Up to here the array is no larger than the hash table would be, or than the cache.
  if (range > std::max<std::size_t>(8 * keys.rows, 1U << 15U)) return false;
  least_ = spread.least;
  if (!nulls && range + 1 == keys.rows &&
      std::adjacent_find(values, values + keys.rows, std::greater_equal()) == values + keys.rows) {
    distinct_ = keys.rows;
    return true;
  }
  direct_.grow_to(range + 2, no_row);  // the last entry answers for every key out of range
  RowIndex* direct = direct_.data();
  RowIndex distinct = 0;
  for (std::size_t row = 0, rows = keys.rows; row < rows; ++row) {
    if (nulls && nulls[row]) {
      ids[row] = no_row;
      continue;
    }
    RowIndex& id = direct[values[row] - spread.least];
    if (id == no_row) id = distinct++;
    ids[row] = id;
  }
  distinct_ = distinct;
  return true;
}

void JoinIndex::number_by_hash(const Batch& keys, const std::uint8_t* nulls, RowIndex* ids, Scratch& scratch) {
  table_->reserve(stored_);
  for (std::size_t first = 0; first < keys.rows; first += batch_rows) {
    const Scratch::Frame frame(scratch);
    const Batch batch = slice(keys, first, std::min(batch_rows, keys.rows - first));
    if (stored_ == keys.rows) {
      table_->insert(batch, ids + first, scratch);
      continue;
    }
    auto* found = scratch.array<RowIndex>(batch.rows);
    table_->insert(select_flagged(batch, nulls + first, false, scratch), found, scratch);
    for (std::size_t row = first; row < first + batch.rows; ++row) ids[row] = nulls[row] ? no_row : *found++;
  }
  distinct_ = table_->size();
}

void JoinIndex::group_rows(const RowIndex* ids, std::size_t rows) {
  // Counted two places up, so that filling leaves each key's start where it belongs.
  starts_.grow_to(distinct_ + 2, 0);
  rows_.resize(stored_);
  RowIndex* starts = starts_.data();
  for (const RowIndex id : std::span(ids, rows)) {
    if (id != no_row) ++starts[id + 2];
  }
  std::inclusive_scan(starts, starts + starts_.size(), starts);
  for (std::size_t row = 0; row < rows; ++row) {
    if (ids[row] != no_row) rows_[starts[ids[row] + 1]++] = row;
  }
}

void JoinIndex::find(const Batch& keys, RowIndex* ids, DictionaryMemo& memo, Scratch& scratch) const {
  const auto look_up = [&](const Batch& batch, RowIndex* found) {
    const Scratch::Frame frame(scratch);
    const Batch flat_keys = flat(batch, scratch);
    const std::size_t rows = batch.rows;
    if (table_) {
      table_->find(flat_keys, found, scratch);
    } else {
      const auto* values = flat_keys.columns[0].as<std::uint64_t>();
      const RowIndex* direct = direct_.data();
      const std::uint64_t least = least_;
      const std::uint64_t last = direct ? direct_.size() - 1 : distinct_;
      if (direct) {
        for (std::size_t row = 0; row < rows; ++row) found[row] = direct[std::min(values[row] - least, last)];
      } else {
        for (std::size_t row = 0; row < rows; ++row) {
          found[row] = static_cast<RowIndex>(values[row] - least) | -static_cast<RowIndex>(values[row] - least >= last);
        }
      }
    }
    if (const std::uint8_t* nulls = any_null(flat_keys.columns, rows, scratch)) {
      for (std::size_t row = 0; row < rows; ++row) found[row] |= -RowIndex{nulls[row]};
    }
  };
  if (table_) return memo.resolve(keys, ids, scratch, look_up);
  look_up(keys, ids);
}

}  // namespace joinscope::exec
