#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace joinscope::exec {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

// A string in two words: its size and first 4 bytes, then 8 more bytes or a pointer to all of them. A short string is
// padded with zeros, so that it is hashed and compared as two numbers.
struct Text {
  static constexpr std::uint32_t inline_size = 12;

  std::uint64_t head;
  std::uint64_t tail;

  // A long string is not copied.
  static Text of(std::string_view bytes) {
    Text text{bytes.size(), 0};
    if (text.is_long()) {
      text.head |= std::uint64_t{load<std::uint32_t>(bytes.data())} << 32U;
      text.point_at(&bytes.front());
    } else if (!bytes.empty()) {
      std::memcpy(reinterpret_cast<char*>(&text) + 4, bytes.data(), bytes.size());
    }
    return text;
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(head); }
  bool is_long() const { return size() > inline_size; }
  const char* pointer() const { return std::bit_cast<const char*>(tail); }
  void point_at(const char* bytes) { tail = std::bit_cast<std::uint64_t>(bytes); }
  // Of a short string, it points into this object.
  std::string_view view() const { return {is_long() ? pointer() : reinterpret_cast<const char*>(this) + 4, size()}; }

  friend bool operator==(const Text& a, const Text& b) {
    return a.head == b.head &&
           (a.tail == b.tail || (a.is_long() && std::memcmp(a.pointer(), b.pointer(), a.size()) == 0));
  }
};

template <class T>
int three_way(const T& a, const T& b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

inline int three_way(const Text& a, const Text& b) {
  if (const int order = three_way(std::byteswap(a.head >> 32U), std::byteswap(b.head >> 32U))) return order;
  if (a.is_long() || b.is_long()) return a.view().compare(b.view());
  if (a.tail != b.tail) return three_way(std::byteswap(a.tail), std::byteswap(b.tail));
  return three_way(a.size(), b.size());
}

// Spark treats -0.0 as 0.0, and every NaN as one value above the rest.
inline std::int64_t normal_bits(double value) {
  return value != value ? 0x7ff8'0000'0000'0000 : std::bit_cast<std::int64_t>(value + 0.0);
}

// Turns a double's bits into an integer that sorts as the double does, and back.
constexpr std::int64_t flip_negative(std::int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

inline std::int64_t ordered_bits(double value) { return flip_negative(normal_bits(value)); }

inline int three_way(double a, double b) { return three_way(ordered_bits(a), ordered_bits(b)); }

}  // namespace joinscope::exec
