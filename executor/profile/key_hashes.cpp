#include "executor/profile/key_hashes.h"

#include <arrow/api.h>

#include <algorithm>
#include <cmath>

#include "executor/tables/arrow_bridge.h"
#include "model/expr/evaluate.h"

namespace joinscope::exec {
namespace {

KeyHash hash_of_bits(std::uint64_t bits) { return std::max<KeyHash>(mixed_bits(bits), 1); }
KeyHash hash_of_integer(std::int64_t number) { return hash_of_bits(static_cast<std::uint64_t>(number)); }
KeyHash hash_of_real(double number) {
  return hash_of_bits(std::isnan(number) ? 1 : std::bit_cast<std::uint64_t>(number + 0.0));
}
KeyHash hash_of_text(std::string_view text) { return std::max<KeyHash>(std::hash<std::string_view>{}(text), 1); }
KeyHash hash_of_pair(KeyHash first, KeyHash second) {
  return first == 0 || second == 0 ? 0 : hash_of_bits(first * 31 + second);
}

KeyHash hash_of_value(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value.held)) return hash_of_integer(*integer);
  if (const auto* real = std::get_if<double>(&value.held)) return hash_of_real(*real);
  if (const auto* text = std::get_if<std::string>(&value.held)) return hash_of_text(*text);
  return value.is_null() ? 0 : hash_of_bits(ValueHash{}(value));
}

// Null if the key's column is compared as it is stored.
ExprPtr cast_of(const TableKey& key, std::size_t part, const Table& table) {
  if (key.casts[part].kind == TypeKind::unknown) return nullptr;
  return cast_to(column_ref({.type = table.columns[static_cast<std::size_t>(key.columns[part])].type}),
                 key.casts[part]);
}

KeyHash hash_after_cast(const Value& value, const ExprPtr& cast) {
  return hash_of_value(cast ? apply(*cast, {&value, 1}, false) : value);
}

template <class Array, class Hash>
void hash_items(const arrow::Array& array, std::vector<KeyHash>& hashes, Hash hash) {
  const auto& items = static_cast<const Array&>(array);
  for (std::size_t row = 0; row < hashes.size(); ++row)
    hashes[row] = hash(items.GetView(static_cast<std::int64_t>(row)));
  if (array.null_count() == 0) return;
  const std::uint8_t* const valid = array.null_bitmap_data();
  const auto offset = static_cast<std::uint64_t>(array.offset());
  for (std::size_t row = 0; row < hashes.size(); ++row)
    hashes[row] *= arrow::bit_util::GetBit(valid, offset + row) ? 1 : 0;
}

void hash_array(const arrow::Array& array, const ExprPtr& cast, std::vector<KeyHash>& hashes) {
  using enum arrow::Type::type;
  const auto integer = [](std::int64_t number) { return hash_of_integer(number); };
  hashes.resize(static_cast<std::size_t>(array.length()));
  switch (cast ? NA : array.type_id()) {
    case INT32: return hash_items<arrow::Int32Array>(array, hashes, integer);
    case INT64: return hash_items<arrow::Int64Array>(array, hashes, integer);
    case DATE32: return hash_items<arrow::Date32Array>(array, hashes, integer);
    case TIMESTAMP: return hash_items<arrow::TimestampArray>(array, hashes, integer);
    case DOUBLE:
      return hash_items<arrow::DoubleArray>(array, hashes, [](double number) { return hash_of_real(number); });
    case STRING:
    case BINARY:
      return hash_items<arrow::BinaryArray>(array, hashes, [](std::string_view text) { return hash_of_text(text); });
    default: break;
  }
  for (std::size_t row = 0; row < hashes.size(); ++row)
    hashes[row] = hash_after_cast(value_at(array, static_cast<std::int64_t>(row)), cast);
}

}  // namespace

KeyHash hash_of_key(const Row& values, const TableKey& key, const Table& table) {
  KeyHash hash = 0;
  for (std::size_t part = 0; part < values.size(); ++part) {
    const KeyHash next = hash_after_cast(values[part], cast_of(key, part, table));
    hash = part == 0 ? next : hash_of_pair(hash, next);
  }
  return hash;
}

const std::vector<KeyHash>& BatchHashes::of(const TableKey& key) {
  for (std::size_t part = 0; part < key.columns.size(); ++part) {
    hash_array(array(key.columns[part]), cast_of(key, part, table_), part == 0 ? key_ : part_);
    if (part > 0) std::ranges::transform(key_, part_, key_.begin(), hash_of_pair);
  }
  return key_;
}

const arrow::Array& BatchHashes::array(int column) const {
  return *batch_.columns()[static_cast<std::size_t>(std::ranges::lower_bound(columns_, column) - columns_.begin())];
}

Row BatchHashes::values(const TableKey& key, std::int64_t row) const {
  Row found;
  for (const int column : key.columns) found.push_back(value_at(array(column), row));
  return found;
}

}  // namespace joinscope::exec
