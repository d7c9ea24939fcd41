#include "executor/tables/line_reader.h"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <fmt/format.h>

#include <algorithm>

#include "executor/tables/arrow_bridge.h"
#include "executor/tables/reader_options.h"
#include "model/core/diagnostic.h"
#include "model/core/text.h"

namespace joinscope::exec {
namespace {

// Null for plain text.
arrow::util::Codec* codec_for(std::string_view path) {
  static const auto gzip = check_arrow(arrow::util::Codec::Create(arrow::Compression::GZIP));
  static const auto bzip2 = check_arrow(arrow::util::Codec::Create(arrow::Compression::BZ2));
  static const auto zstd = check_arrow(arrow::util::Codec::Create(arrow::Compression::ZSTD));
  if (path.ends_with(".gz") || path.ends_with(".deflate")) return gzip.get();
  if (path.ends_with(".bz2")) return bzip2.get();
  return path.ends_with(".zst") ? zstd.get() : nullptr;
}

void recode_latin1(std::string_view line, std::string& utf8) {
  utf8.clear();
  for (const unsigned char byte : line) {
    if (byte >= 0x80) utf8 += static_cast<char>(0xC0U | (byte >> 6U));
    utf8 += static_cast<char>(byte >= 0x80 ? byte & 0xBFU : byte);
  }
}

}  // namespace

bool is_compressed_text(std::string_view path) { return codec_for(path) != nullptr; }

LineReader::LineReader(const Table& table, const DataFile& file, ByteRange range)
    : path_(file.path),
      range_(file.splittable ? range : ByteRange{}),
      is_latin1_(ReaderOptions(table).is_latin1()),
      position_(range_.start) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const auto input = check_arrow(arrow::io::ReadableFile::Open(path_), path_);
  check_arrow(input->Seek(range_.start), path_);
  stream_ = input;
  if (auto* codec = codec_for(path_))
    stream_ = check_arrow(arrow::io::CompressedInputStream::Make(codec, input), path_);
  refill();
  if (range_.start > 0) {
    next();
  } else if (buffer_.starts_with(byte_order_mark)) {
    unread_ = byte_order_mark.size();
    position_ = byte_order_mark.size();
  } else if (std::string_view(buffer_).substr(0, 8).contains('\0')) {
    reject("the file is UTF-16 or binary, not UTF-8 text", R"(save it as UTF-8, or correct the table's "format")");
  }
}

bool LineReader::refill() {
  constexpr std::size_t longest_line = 256 * mib;
  buffer_.erase(0, std::exchange(unread_, 0));
  const std::size_t kept = buffer_.size();
  if (kept >= longest_line) reject("a line is longer than " + bytes_text(longest_line), "write one record a line");
  const std::size_t more = std::max<std::size_t>(kept, 256 * kib);
  buffer_.resize(kept + more);
  buffer_.resize(kept + static_cast<std::size_t>(
                            check_arrow(stream_->Read(static_cast<std::int64_t>(more), buffer_.data() + kept), path_)));
  return buffer_.size() > kept;
}

std::optional<std::string_view> LineReader::next() {
  if (position_ > range_.end) return std::nullopt;
  std::string_view rest;
  std::size_t length = 0;
  // The byte after a line's end must be at hand too, as it may be the rest of a CR LF.
  for (bool more = true;; more = refill()) {
    rest = std::string_view(buffer_).substr(unread_);
    while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
    if (length + 1 < rest.size() || !more) break;
  }
  if (rest.empty()) return std::nullopt;
  const std::size_t taken = std::min(rest.size(), length + (rest.substr(length, 2) == "\r\n" ? 2 : 1));
  unread_ += taken;
  position_ += static_cast<std::int64_t>(taken);
  ++lines_;
  if (!is_latin1_) return rest.substr(0, length);
  recode_latin1(rest.substr(0, length), recoded_);
  return recoded_;
}

void LineReader::reject(std::string message, std::string help) const {
  if (range_.start > 0) raise(fmt::format("{} (before byte {})", message, position_), std::move(help), {.file = path_});
  raise(std::move(message), std::move(help), {.file = path_, .line = static_cast<int>(lines_)});
}

}  // namespace joinscope::exec
