#include "executor/parquet/plain_decoder.h"

#include <array>

namespace joinscope::exec {
namespace {

template <class Stored, class Held>
void widen(const std::uint8_t* __restrict bytes, std::size_t count, void* out) {
  auto* __restrict values = static_cast<Held*>(out);
  for (std::size_t at = 0; at < count; ++at) values[at] = load<Stored>(bytes + at * sizeof(Stored));
}

// For each size up to the first long one, the bits of a Text that hold the size and the string's own bytes.
constexpr auto text_masks = [] {
  const auto low_bytes = [](int count) { return count >= 8 ? ~0ULL : count <= 0 ? 0ULL : (1ULL << (8 * count)) - 1; };
  std::array<Text, Text::inline_size + 2> masks{};
  for (int size = 0; size <= static_cast<int>(Text::inline_size); ++size)
    masks[size] = {low_bytes(4 + size), low_bytes(size - 4)};
  masks.back() = {~0ULL, 0};
  return masks;
}();

// A size and the bytes after it are laid out as a short Text is, so each takes two loads and no branch.
bool decode_texts(std::span<const std::uint8_t>& bytes, std::size_t count, Text* out) {
  const char* base = reinterpret_cast<const char*>(bytes.data());
  const std::size_t end = bytes.size();
  std::size_t at = 0;
  std::size_t row = 0;
  for (; row < count && at + sizeof(Text) <= end; ++row) {
    const std::size_t size = load<std::uint32_t>(base + at);
    __builtin_prefetch(base + at + 1024);
    const Text& mask = text_masks[std::min<std::size_t>(size, Text::inline_size + 1)];
    const std::uint64_t pointer =
        std::bit_cast<std::uint64_t>(base + at + 4) & -std::uint64_t{size > Text::inline_size};
    out[row] = {load<std::uint64_t>(base + at) & mask.head, (load<std::uint64_t>(base + at + 8) & mask.tail) | pointer};
    at += 4 + size;
  }
  for (; row < count; ++row) {
    if (at + 4 > end) return false;
    const std::size_t size = load<std::uint32_t>(base + at);
    if (at + 4 + size > end) return false;
    out[row] = Text::of({base + at + 4, size});
    at += 4 + size;
  }
  if (at > end) return false;
  bytes = bytes.subspan(at);
  return true;
}

// Nanoseconds of the day, then the Julian day.
void decode_int96(const std::uint8_t* bytes, std::size_t count, std::int64_t* out) {
  constexpr std::uint64_t epoch_day = 2'440'588;
  constexpr std::uint64_t micros_per_day = 86'400'000'000;
  for (std::size_t at = 0; at < count; ++at, bytes += 12) {
    out[at] = static_cast<std::int64_t>((load<std::int32_t>(bytes + 8) - epoch_day) * micros_per_day +
                                        load<std::int64_t>(bytes) / 1000);
  }
}

void decode_big_endian(const std::uint8_t* bytes, std::size_t width, std::size_t count, Int128* out) {
  for (std::size_t at = 0; at < count; ++at, bytes += width) {
    Int128 number = bytes[0] < 0x80 ? 0 : -1;
    for (std::size_t byte = 0; byte < width; ++byte) number = number << 8U | bytes[byte];
    out[at] = number;
  }
}

}  // namespace

bool decode_plain(PlainForm form, std::span<const std::uint8_t>& bytes, std::size_t count, void* out) {
  using enum PlainForm::Kind;
  if (count * form.width > bytes.size()) return false;
  const std::uint8_t* from = bytes.data();
  switch (form.kind) {
    case int32: widen<std::int32_t, std::int64_t>(from, count, out); break;
    case bits64: widen<std::int64_t, std::int64_t>(from, count, out); break;
    case float32: widen<float, double>(from, count, out); break;
    case decimal32: widen<std::int32_t, Int128>(from, count, out); break;
    case decimal64: widen<std::int64_t, Int128>(from, count, out); break;
    case int96: decode_int96(from, count, static_cast<std::int64_t*>(out)); break;
    case decimal_bytes: decode_big_endian(from, form.width, count, static_cast<Int128*>(out)); break;
    case text: return decode_texts(bytes, count, static_cast<Text*>(out));
    case boolean: return false;
  }
  bytes = bytes.subspan(count * form.width);
  return true;
}

}  // namespace joinscope::exec
