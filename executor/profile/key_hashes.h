#pragma once

#include <arrow/type_fwd.h>

#include <vector>

#include "executor/profile/sketches.h"
#include "model/keys/query_keys.h"

namespace joinscope::exec {

// The finalizer of SplitMix64.
constexpr std::uint64_t mixed_bits(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

// Of a key's values as they are stored. Equal values hash alike whatever their integer width.
KeyHash hash_of_key(const Row& values, const TableKey& key, const Table& table);

// The same for each row of a batch.
class BatchHashes {
 public:
  // `columns` says which of the table's the batch holds, in ascending order.
  BatchHashes(const arrow::RecordBatch& batch, const std::vector<int>& columns, const Table& table)
      : batch_(batch), columns_(columns), table_(table) {}

  // Valid until the next call.
  const std::vector<KeyHash>& of(const TableKey& key);
  const arrow::Array& array(int column) const;
  Row values(const TableKey& key, std::int64_t row) const;

 private:
  const arrow::RecordBatch& batch_;
  const std::vector<int>& columns_;
  const Table& table_;
  std::vector<KeyHash> key_;
  std::vector<KeyHash> part_;
};

}  // namespace joinscope::exec
