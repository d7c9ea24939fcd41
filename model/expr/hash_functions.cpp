#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "model/expr/functions.h"
#include "model/shuffle/murmur3.h"

namespace joinscope {
namespace {

Value spark_hash(const Invocation& c) {
  std::uint32_t hash = murmur3::seed;
  for (std::size_t at = 0; at < c.args.size(); ++at) hash = murmur3::of_value(c.args[at], c.type(at), hash);
  return whole_value(static_cast<std::int32_t>(hash));
}

Value crc32_of(const Invocation& c) {
  std::uint32_t crc = ~0U;
  for (const char byte : c.text(0)) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xedb88320U : 0);
  }
  return whole_value(~crc);
}

void md5_block(std::array<std::uint32_t, 4>& state, const char* block) {
  static const auto sines = [] {
    std::array<std::uint32_t, 64> table{};
    for (std::size_t at = 0; at < 64; ++at) table[at] = static_cast<std::uint32_t>(std::abs(std::sin(at + 1)) * 0x1p32);
    return table;
  }();
  constexpr std::array<int, 16> turns{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  std::array<std::uint32_t, 16> words{};
  std::memcpy(words.data(), block, sizeof words);
  auto [a, b, c, d] = state;
  for (std::size_t step = 0; step < 64; ++step) {
    const std::size_t round = step / 16;
    const std::uint32_t mixed = std::array{(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)}[round];
    const std::size_t word = std::array{step, 5 * step + 1, 3 * step + 5, 7 * step}[round] % 16;
    const std::uint32_t next = b + std::rotl(a + mixed + sines[step] + words[word], turns[round * 4 + step % 4]);
    a = d, d = c, c = b, b = next;
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

Value md5_of(const Invocation& c) {
  const std::uint64_t bits = 8 * c.text(0).size();
  std::string message = c.text(0) + '\x80';
  message.resize((message.size() + 8 + 63) / 64 * 64);
  std::memcpy(message.data() + message.size() - 8, &bits, 8);
  std::array<std::uint32_t, 4> state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::size_t at = 0; at < message.size(); at += 64) md5_block(state, message.data() + at);
  std::string digest;
  for (const std::uint32_t word : state) digest += fmt::format("{:08x}", std::byteswap(word));
  return {std::move(digest)};
}

}  // namespace

std::span<const Function> hash_functions() {
  static constexpr auto all = std::to_array<Function>({
      {"hash", "any any* -> int", spark_hash, Nulls::never},
      {"xxhash64", "any any* -> bigint", nullptr, Nulls::never},
      {"crc32", "binary -> bigint", crc32_of},
      {"md5", "binary -> string", md5_of},
      {"sha1 sha", "binary -> string"},
      {"sha2", "binary int -> string", nullptr, Nulls::added},
  });
  return all;
}

}  // namespace joinscope
