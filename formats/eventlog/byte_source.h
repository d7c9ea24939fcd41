#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace joinscope::formats {

// The bytes read so far are good, but the stream cannot go on.
struct DamagedStream : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Gives at least one byte, or none at the end.
  std::size_t read(std::span<char> into);
  // Fills `into` unless the stream ends first.
  std::size_t read_fully(std::span<char> into);
  // The next bytes, left to be read. Fewer than `count` only at the end.
  std::string_view peek(std::size_t count);

 private:
  virtual std::size_t produce(std::span<char> into) = 0;

  std::string peeked_;
};

using ByteSourcePtr = std::unique_ptr<ByteSource>;

// "-" is standard input. Adds the bytes that it reads to `consumed`.
ByteSourcePtr open_file(const std::filesystem::path& path, std::int64_t& consumed);

// Undoes the compression that the first bytes announce, if any: zstd, gzip, bzip2, or Spark's lz4, lzf and snappy.
ByteSourcePtr decompressed(ByteSourcePtr source);

}  // namespace joinscope::formats
