#pragma once

#include <cstdint>
#include <span>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// How a column's values are written in Parquet's PLAIN encoding.
struct PlainForm {
  enum class Kind : std::uint8_t { boolean, int32, bits64, float32, int96, text, decimal32, decimal64, decimal_bytes };
  Kind kind = Kind::bits64;
  std::size_t width = 0;  // in the file; 0 for strings and booleans
};

// Decodes `count` values from the front of `bytes`, and drops them from it. Long strings point into the bytes. Returns
// false if they end too soon. Not for booleans.
bool decode_plain(PlainForm form, std::span<const std::uint8_t>& bytes, std::size_t count, void* out);

}  // namespace joinscope::exec
