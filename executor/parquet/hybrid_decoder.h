#pragma once

#include <cstdint>
#include <span>

namespace joinscope::exec {

// Room that `decode_hybrid` may write past the values asked for.
inline constexpr std::size_t hybrid_slack = 8;

// Parquet's mix of repeated and bit-packed runs, which holds dictionary codes and null flags. Returns false if the
// bytes end too soon.
bool decode_hybrid(std::span<const std::uint8_t> bytes, int bit_width, std::size_t count, std::uint32_t* out);

// Whether the first `count` one-bit values are a single run of ones.
bool is_run_of_ones(std::span<const std::uint8_t> bytes, std::size_t count);

}  // namespace joinscope::exec
