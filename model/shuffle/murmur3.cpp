#include "model/shuffle/murmur3.h"

#include <cmath>
#include <limits>
#include <string>

#include "model/shuffle/unsafe_row.h"

namespace joinscope::murmur3 {
namespace {

template <class Float>
Float canonical(Float number) {
  return std::isnan(number) ? std::numeric_limits<Float>::quiet_NaN() : number + Float{0};  // -0.0 + 0.0 is 0.0
}

}  // namespace

std::uint32_t of_value(const Value& value, const DataType& type, std::uint32_t hash) {
  if (value.is_null()) return hash;
  switch (type.kind) {
    case TypeKind::boolean:
    case TypeKind::int8:
    case TypeKind::int16:
    case TypeKind::int32:
    case TypeKind::date: return of_int(static_cast<std::int32_t>(value.integer()), hash);
    case TypeKind::int64:
    case TypeKind::timestamp: return of_long(value.integer(), hash);
    case TypeKind::float32:
      return of_int(std::bit_cast<std::int32_t>(canonical(static_cast<float>(value.real()))), hash);
    case TypeKind::float64: return of_long(std::bit_cast<std::int64_t>(canonical(value.real())), hash);
    case TypeKind::decimal:
      if (has_variable_part(type)) return of_bytes(big_integer_bytes(value.unscaled()), hash);
      return of_long(static_cast<std::int64_t>(value.unscaled()), hash);
    case TypeKind::string:
    case TypeKind::binary: return of_bytes(value.text(), hash);
    case TypeKind::array:
    case TypeKind::map:
    case TypeKind::structure:
      for (std::size_t i = 0; i < value.items().size(); ++i) {
        hash = of_value(value.items()[i], type.children[i % type.children.size()].type, hash);
      }
      return hash;
    case TypeKind::unknown:
    case TypeKind::null: return hash;
  }
  return hash;
}

std::uint32_t of_key(std::span<const Value> key, std::span<const DataType> types) {
  std::uint32_t hash = seed;
  for (std::size_t i = 0; i < key.size(); ++i) hash = of_value(key[i], types[i], hash);
  return hash;
}

}  // namespace joinscope::murmur3
