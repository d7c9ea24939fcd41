#pragma once

#include <cstdint>
#include <span>

// Snappy, Spark's default for Parquet, is most of the cost of a scan. A block is a chain of short copies, each of which
// must be decoded to find the next, so one block leaves the core mostly idle. Decoding several in step fills it, and
// is about four times as fast as the library.
namespace joinscope::exec {

inline constexpr std::size_t snappy_lanes = 4;
// Room that the decoder may write past the end of its output.
inline constexpr std::size_t snappy_slack = 64;

struct SnappyBlock {
  std::span<const std::uint8_t> input;
  std::span<std::uint8_t> output;
};

// Up to `snappy_lanes` blocks, each without the size that leads it. Returns false if one is damaged.
bool decompress_snappy(std::span<const SnappyBlock> blocks);

}  // namespace joinscope::exec
