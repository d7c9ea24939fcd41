#pragma once

#include <arrow/io/type_fwd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "executor/tables/batch_reader.h"

namespace joinscope::exec {

bool is_compressed_text(std::string_view path);

// Hadoop: LineRecordReader. A split skips the line that it starts in, and reads on through the one that it ends in.
class LineReader {
 public:
  LineReader(const Table& table, const DataFile& file, ByteRange range);

  // Without its line end. It lasts until the next call.
  std::optional<std::string_view> next();
  std::int64_t position() const { return position_; }

  // Blames the last line read.
  [[noreturn]] void reject(std::string message, std::string help) const;

 private:
  bool refill();

  std::string path_;
  ByteRange range_;
  bool is_latin1_;
  std::shared_ptr<arrow::io::InputStream> stream_;
  std::string buffer_;
  std::string recoded_;
  std::size_t unread_ = 0;  // where the buffer's unread part starts
  std::int64_t position_;
  std::int64_t lines_ = 0;
};

}  // namespace joinscope::exec
