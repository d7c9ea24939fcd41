#pragma once

#include "executor/parquet/page_source.h"
#include "executor/parquet/plain_decoder.h"
#include "executor/storage/row_store.h"

namespace joinscope::exec {

// Decodes one column chunk straight into vectors. Dictionary pages stay as codes, and strings as views of the page.
// A damaged page throws a DamagedFile.
class ParquetColumn {
 public:
  ParquetColumn(PageSource pages, PlainForm form, Storage storage, bool optional, Memory& memory);

  // The rows left in the current page. At its end, moves to the next, which voids the vectors read so far.
  std::size_t available();
  // At most `available()` and `batch_rows` rows.
  Vector read(std::size_t rows, Scratch& scratch);

 private:
  void open_dictionary(const ParquetPage& page);
  void open_data(const ParquetPage& page);
  std::size_t open_levels(const ParquetPage& page);
  void open_codes(std::size_t count, int bit_width);

  PageSource pages_;
  PlainForm form_;
  Storage storage_;
  bool optional_;

  // The dictionary has one more entry than the file's, for nulls.
  Vector dictionary_;
  Array<std::byte> entries_;
  Array<std::uint8_t> entry_nulls_;
  TextHeap heap_;

  std::span<const std::uint8_t> bytes_;  // of the plain values not yet read
  bool coded_ = false;
  bool has_nulls_ = false;
  Array<std::uint32_t> present_;  // for each row of the page
  Array<RowIndex> codes_;         // for each value
  std::size_t rows_ = 0;
  std::size_t row_ = 0;
  std::size_t code_ = 0;
};

}  // namespace joinscope::exec
