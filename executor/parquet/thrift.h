#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string_view>

namespace joinscope::exec {

// Thrown wherever a Parquet file contradicts itself. `raise_damaged` turns it into a diagnostic.
struct DamagedFile : std::exception {};

inline void require_sound(bool sound) {
  if (!sound) throw DamagedFile();
}

[[noreturn]] void raise_damaged(const std::string& path);

// Takes a number that is written 7 bits at a time.
std::uint64_t take_varint(std::span<const std::uint8_t>& bytes);

// Thrift's compact protocol, in which Parquet writes its footer and page headers. Each call reads the current value.
class ThriftReader {
 public:
  explicit ThriftReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  // A field or an item that the callback does not read is skipped.
  void fields(const std::function<void(int id)>& field);
  void items(const std::function<void()>& item);
  std::int64_t integer();
  std::string_view text();
  bool flag() const { return kind_ == Kind::yes; }

  std::span<const std::uint8_t> rest() const { return bytes_; }

 private:
  enum class Kind : std::uint8_t { stop, yes, no, byte, i16, i32, i64, real, binary, list, set, map, structure, uuid };

  std::span<const std::uint8_t> take(std::size_t count);
  void read_or_skip(Kind kind, const std::function<void()>& read);
  void skip();

  std::span<const std::uint8_t> bytes_;
  Kind kind_ = Kind::structure;
  int depth_ = 0;
};

}  // namespace joinscope::exec
