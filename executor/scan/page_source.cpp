#include "executor/scan/page_source.h"

#include <arrow/io/memory.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>

#include "executor/scan/snappy.h"

namespace joinscope::exec {
namespace {

// Moves a version 2 page's levels out of its bytes. Returns whether the rest is compressed.
bool split_levels(PageSource::Page& page) {
  if (page.header->type() != parquet::PageType::DATA_PAGE_V2) return true;
  const auto& header = static_cast<const parquet::DataPageV2&>(*page.header);
  const std::size_t skipped = static_cast<std::uint32_t>(header.repetition_levels_byte_length());
  const std::size_t size = static_cast<std::uint32_t>(header.definition_levels_byte_length());
  require_sound(skipped + size <= page.bytes.size());
  page.levels = page.bytes.subspan(skipped, size);
  page.bytes = page.bytes.subspan(skipped + size);
  return header.is_compressed();
}

}  // namespace

void require_sound(bool sound) {
  if (!sound) throw parquet::ParquetException("a page is damaged");
}

PageSource::PageSource(arrow::io::RandomAccessFile& file, const parquet::ColumnDescriptor& column,
                       const parquet::ColumnChunkMetaData& chunk, std::size_t lookahead, Memory& memory)
    : snappy_(chunk.compression() == arrow::Compression::SNAPPY), lookahead_(lookahead), buffer_(memory) {
  std::int64_t start = chunk.data_page_offset();
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0)
    start = std::min(start, chunk.dictionary_page_offset());
  const auto bytes = file.ReadAt(start, chunk.total_compressed_size());
  require_sound(bytes.ok());
  // Told that Snappy pages are not compressed, the library hands them over as they lie in the file.
  reader_ = parquet::PageReader::Open(std::make_shared<arrow::io::BufferReader>(*bytes), chunk.num_values(),
                                      snappy_ ? arrow::Compression::UNCOMPRESSED : chunk.compression(),
                                      parquet::ReaderProperties(), column);
}

PageSource::PageSource(PageSource&&) noexcept = default;
PageSource::~PageSource() = default;

const PageSource::Page& PageSource::next() {
  if (next_ == ready_.size()) refill();
  require_sound(!ready_.empty());
  return ready_[next_++];
}

void PageSource::refill() {
  ready_.clear();
  ready_.reserve(snappy_lanes);
  next_ = 0;
  std::vector<std::pair<Page*, std::size_t>> compressed;
  std::size_t total = 0;
  while (ready_.size() < (snappy_ ? snappy_lanes : 1) && total <= lookahead_) {
    const auto header = reader_->NextPage();
    if (!header) break;
    Page& page = ready_.emplace_back(Page{header, {}, {header->data(), static_cast<std::size_t>(header->size())}});
    if (!split_levels(page) || !snappy_ || page.bytes.empty()) continue;
    const std::optional<std::size_t> size = take_snappy_size(page.bytes);
    require_sound(size.has_value());
    compressed.emplace_back(&page, *size);
    total += *size + snappy_slack;
  }
  buffer_.resize(0);
  std::uint8_t* next = buffer_.extend(total);
  std::vector<SnappyBlock> blocks;
  for (const auto& [page, size] : compressed) {
    page->bytes = blocks.emplace_back(page->bytes, std::span(next, size)).output;
    next += size + snappy_slack;
  }
  require_sound(decompress_snappy(blocks));
}

}  // namespace joinscope::exec
