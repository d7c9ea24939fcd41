#include "executor/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "executor/vector/text.h"

namespace joinscope::exec {
namespace {

// The fast path copies this many bytes for every element, and then steps over only the element's own.
constexpr std::size_t copy_width = 32;

// What each tag byte says. An element takes the fast path if its offset is at least `least_offset`.
struct TagTable {
  std::array<std::uint8_t, 256> input_size;
  std::array<std::uint8_t, 256> length;
  std::array<std::uint32_t, 256> offset_mask;  // 0 for a literal
  std::array<std::uint32_t, 256> offset_high;
  std::array<std::uint32_t, 256> least_offset;
};

constexpr TagTable tag_table = [] {
  TagTable table{};
  for (unsigned tag = 0; tag < 256; ++tag) {
    const unsigned kind = tag & 3U;
    const unsigned length = kind == 1 ? 4 + (tag >> 2U & 7U) : (tag >> 2U) + 1;
    table.length[tag] = length;
    table.input_size[tag] = kind == 0 ? length + 1 : kind == 3 ? 5 : kind + 1;
    table.offset_mask[tag] = std::array{0U, 0xffU, 0xffffU, 0U}[kind];
    table.offset_high[tag] = kind == 1 ? tag >> 5U << 8U : 0;
    table.least_offset[tag] = kind == 3 || length > copy_width ? UINT32_MAX : kind == 0 ? 0 : length;
  }
  return table;
}();

struct Lane {
  const std::uint8_t* in;
  const std::uint8_t* in_end;
  std::uint8_t* out;
  std::uint8_t* out_start;
  std::uint8_t* out_end;

  std::size_t safe_steps() const {
    return static_cast<std::size_t>(std::min(in_end - in, out_end - out)) / (copy_width + 1);
  }
};

std::size_t little_endian(const std::uint8_t* bytes, std::size_t count) {
  std::size_t number = 0;
  for (std::size_t at = 0; at < count; ++at) number |= std::size_t{bytes[at]} << (8 * at);
  return number;
}

// A copy that overlaps its own output repeats a pattern.
void copy_back(std::uint8_t* out, std::size_t offset, std::size_t length) {
  const std::uint8_t* from = out - offset;
  if (offset > 8) {
    for (std::size_t at = 0; at < length; at += 8) std::memcpy(out + at, from + at, 8);
    return;
  }
  std::uint64_t pattern = load<std::uint64_t>(from) & ~std::uint64_t{0} >> (64 - 8 * offset);
  for (std::size_t filled = offset; filled < 8; filled *= 2) pattern |= pattern << (8 * filled);
  constexpr std::array<std::uint8_t, 9> whole_patterns{0, 8, 8, 6, 8, 5, 6, 7, 8};
  for (std::size_t at = 0; at < length; at += whole_patterns[offset]) std::memcpy(out + at, &pattern, 8);
}

// Any one element, with every check.
bool careful_step(Lane& lane) {
  const std::uint8_t tag = *lane.in++;
  const auto left = static_cast<std::size_t>(lane.in_end - lane.in);
  const auto room = static_cast<std::size_t>(lane.out_end - lane.out);
  std::size_t length = tag_table.length[tag];
  if ((tag & 3U) == 0) {
    const std::size_t extra = length > 60 ? length - 60 : 0;
    if (extra > left) return false;
    if (extra > 0) length = little_endian(lane.in, extra) + 1;
    if (length > left - extra || length > room) return false;
    std::memcpy(lane.out, lane.in + extra, length);
    lane.in += extra + length;
  } else {
    const std::size_t extra = tag_table.input_size[tag] - 1;
    if (extra > left || length > room) return false;
    const std::size_t offset = little_endian(lane.in, extra) | tag_table.offset_high[tag];
    if (offset == 0 || offset > static_cast<std::size_t>(lane.out - lane.out_start)) return false;
    copy_back(lane.out, offset, length);
    lane.in += extra;
  }
  lane.out += length;
  return true;
}

// Steps through the lanes with no branch on an element's kind. Returns a lane that needs care, if one stopped it.
template <std::size_t Lanes>
Lane* fast_steps(Lane* lanes, std::size_t steps) {
  std::array<const std::uint8_t*, Lanes> in;
  std::array<std::uint8_t*, Lanes> out;
  for (std::size_t at = 0; at < Lanes; ++at) std::tie(in[at], out[at]) = std::pair(lanes[at].in, lanes[at].out);
  const auto stop = [&](Lane* lane) {
    for (std::size_t at = 0; at < Lanes; ++at) std::tie(lanes[at].in, lanes[at].out) = std::pair(in[at], out[at]);
    return lane;
  };
  for (; steps > 0; --steps) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < Lanes; ++at) {
      const std::size_t tag = *in[at];
      const std::uint32_t mask = tag_table.offset_mask[tag];
      const std::size_t offset = (load<std::uint32_t>(in[at] + 1) & mask) | tag_table.offset_high[tag];
      std::uintptr_t earlier = std::bit_cast<std::uintptr_t>(out[at]) - offset;
      if (offset < tag_table.least_offset[tag] || earlier < std::bit_cast<std::uintptr_t>(lanes[at].out_start))
          [[unlikely]] {
        return stop(lanes + at);
      }
      auto literal = std::bit_cast<std::uintptr_t>(in[at] + 1);
      asm("" : "+r"(literal), "+r"(earlier));  // both are computed, so that the choice is a move and not a branch
      const auto* from =
          std::bit_cast<const std::uint8_t*>(__builtin_expect_with_probability(mask == 0, 1, 0.5) ? literal : earlier);
      using Half = std::uint8_t __attribute__((vector_size(copy_width / 2)));
      const Half low = load<Half>(from);
      const Half high = load<Half>(from + sizeof(Half));
      std::memcpy(out[at], &low, sizeof(Half));
      std::memcpy(out[at] + sizeof(Half), &high, sizeof(Half));
      in[at] += tag_table.input_size[tag];
      out[at] += tag_table.length[tag];
    }
  }
  return stop(nullptr);
}

}  // namespace

bool decompress_snappy(std::span<const SnappyBlock> blocks) {
  constexpr std::array<Lane* (*)(Lane*, std::size_t), snappy_lanes> steppers{fast_steps<1>, fast_steps<2>,
                                                                             fast_steps<3>, fast_steps<4>};
  std::array<Lane, snappy_lanes> lanes{};
  std::size_t open = 0;
  for (const auto& [in, out] : blocks) {
    lanes.at(open++) = {in.data(), in.data() + in.size(), out.data(), out.data(), out.data() + out.size()};
  }
  while (open > 0) {
    Lane& shortest = *std::ranges::min_element(std::span(lanes).first(open), {}, &Lane::safe_steps);
    if (const std::size_t steps = shortest.safe_steps(); steps > 0) {
      Lane* stopped = steppers[open - 1](lanes.data(), steps);
      if (stopped && !careful_step(*stopped)) return false;
      continue;
    }
    while (shortest.in < shortest.in_end) {
      if (!careful_step(shortest)) return false;
    }
    if (shortest.out != shortest.out_end) return false;
    shortest = lanes[--open];
  }
  return true;
}

}  // namespace joinscope::exec
