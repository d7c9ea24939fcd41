#pragma once

#include <memory>
#include <span>
#include <vector>

#include "executor/vector/memory.h"

namespace arrow::io {
class RandomAccessFile;
}
namespace parquet {
class ColumnChunkMetaData;
class ColumnDescriptor;
class Page;
class PageReader;
}  // namespace parquet

namespace joinscope::exec {

// Throws the parquet::ParquetException of a damaged page.
void require_sound(bool sound);

// The decompressed pages of one column chunk.
class PageSource {
 public:
  struct Page {
    std::shared_ptr<parquet::Page> header;
    std::span<const std::uint8_t> levels;  // only a version 2 page keeps them apart
    std::span<const std::uint8_t> bytes;
  };

  // `lookahead`: about how many bytes may be decompressed ahead.
  PageSource(arrow::io::RandomAccessFile& file, const parquet::ColumnDescriptor& column,
             const parquet::ColumnChunkMetaData& chunk, std::size_t lookahead, Memory& memory);
  PageSource(PageSource&&) noexcept;
  ~PageSource();

  // Valid until the next call. There must be one.
  const Page& next();

 private:
  void refill();

  std::unique_ptr<parquet::PageReader> reader_;
  bool snappy_;
  std::size_t lookahead_;
  Array<std::uint8_t> buffer_;
  std::vector<Page> ready_;
  std::size_t next_ = 0;
};

}  // namespace joinscope::exec
