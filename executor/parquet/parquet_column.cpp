#include "executor/parquet/parquet_column.h"

#include <array>

#include "executor/parquet/hybrid_decoder.h"
#include "executor/parquet/thrift.h"

namespace joinscope::exec {
namespace {

std::uint64_t new_dictionary_name() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

// A block that starts with its length in 4 bytes.
std::span<const std::uint8_t> take_sized(std::span<const std::uint8_t>& bytes) {
  require_sound(bytes.size() >= 4 && load<std::uint32_t>(bytes.data()) <= bytes.size() - 4);
  const auto block = bytes.subspan(4, load<std::uint32_t>(bytes.data()));
  bytes = bytes.subspan(4 + block.size());
  return block;
}

}  // namespace

ParquetColumn::ParquetColumn(PageSource pages, PlainForm form, Storage storage, bool optional, Memory& memory)
    : pages_(std::move(pages)),
      form_(form),
      storage_(storage),
      optional_(optional),
      entries_(memory),
      entry_nulls_(memory),
      heap_(memory),
      present_(memory),
      codes_(memory) {
  if (form.kind != PlainForm::Kind::boolean) return;
  // Booleans are read as codes of this dictionary.
  static constexpr std::array<std::int64_t, 3> truths{0, 1, 0};
  static constexpr std::array<std::uint8_t, 3> nulls{0, 0, 1};
  dictionary_ = {.values = truths.data(), .nulls = nulls.data(), .entries = 3, .dictionary = new_dictionary_name()};
}

std::size_t ParquetColumn::available() {
  while (row_ == rows_) {
    const ParquetPage& page = pages_.next();
    bytes_ = page.bytes;
    if (page.kind == ParquetPage::Kind::dictionary) {
      open_dictionary(page);
    } else {
      open_data(page);
    }
  }
  return rows_ - row_;
}

void ParquetColumn::open_dictionary(const ParquetPage& page) {
  const std::size_t count = page.values;
  require_sound(count <= bytes_.size() && dictionary_.entries == 0);
  const std::size_t width = width_of(storage_);
  require_sound(decode_plain(form_, bytes_, count, entries_.extend(count * width)));
  entries_.grow_to((count + 1) * width, {});
  if (storage_ == Storage::text) heap_.adopt(reinterpret_cast<Text*>(entries_.data()), count);
  entry_nulls_.grow_to(count, 0);
  entry_nulls_.grow_to(count + 1, 1);
  dictionary_ = {.storage = storage_,
                 .values = entries_.data(),
                 .nulls = entry_nulls_.data(),
                 .entries = static_cast<std::uint32_t>(count + 1),
                 .dictionary = new_dictionary_name()};
}

void ParquetColumn::open_data(const ParquetPage& page) {
  require_sound(page.kind == ParquetPage::Kind::data || page.kind == ParquetPage::Kind::data_v2);
  rows_ = page.values;
  row_ = code_ = 0;
  const std::size_t values = open_levels(page);
  const bool plain = page.encoding == PageEncoding::plain;
  coded_ = !plain || form_.kind == PlainForm::Kind::boolean;
  if (!coded_) return;
  require_sound(dictionary_.entries > 0);
  codes_.resize(values + hybrid_slack);
  if (values == 0) return;
  if (form_.kind != PlainForm::Kind::boolean) {
    require_sound(!bytes_.empty() &&
                  (page.encoding == PageEncoding::rle_dictionary || page.encoding == PageEncoding::plain_dictionary));
    const int bit_width = bytes_.front();
    bytes_ = bytes_.subspan(1);
    open_codes(values, bit_width);
  } else if (plain) {
    require_sound(values <= 8 * bytes_.size());
    for (std::size_t at = 0; at < values; ++at) codes_[at] = bytes_[at / 8] >> (at % 8) & 1U;
  } else {
    bytes_ = take_sized(bytes_);
    open_codes(values, 1);
  }
}

// Returns how many of the page's rows have a value.
std::size_t ParquetColumn::open_levels(const ParquetPage& page) {
  std::span<const std::uint8_t> levels = page.levels;
  if (optional_ && page.kind == ParquetPage::Kind::data) {
    require_sound(page.level_encoding == PageEncoding::rle);
    levels = take_sized(bytes_);
  }
  has_nulls_ = optional_ && !is_run_of_ones(levels, rows_);
  if (!has_nulls_) return rows_;
  present_.resize(rows_ + hybrid_slack);
  require_sound(decode_hybrid(levels, 1, rows_, present_.data()));
  std::uint32_t values = 0;
  std::uint32_t bits = 0;
  for (const std::uint32_t level : std::span(present_.data(), rows_)) {
    values += level;
    bits |= level;
  }
  require_sound(bits <= 1);
  return values;
}

void ParquetColumn::open_codes(std::size_t count, int bit_width) {
  require_sound(decode_hybrid(bytes_, bit_width, count, codes_.data()));
  const RowIndex known = dictionary_.entries - 1;
  RowIndex unknown = 0;
  for (const RowIndex code : std::span(codes_.data(), count)) unknown |= static_cast<RowIndex>(code >= known);
  require_sound(unknown == 0);
}

Vector ParquetColumn::read(std::size_t rows, Scratch& scratch) {
  // With nulls, the place of each row's value among the values read here.
  RowIndex* places = nullptr;
  std::size_t values = rows;
  if (has_nulls_) {
    places = scratch.array<RowIndex>(rows);
    const std::uint32_t* present = present_.data() + row_;
    values = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      places[row] = values | (present[row] - 1);
      values += present[row];
    }
  }
  row_ += rows;
  if (!coded_) {
    const Vector dense{storage_, scratch.array<std::byte>(values * width_of(storage_))};
    require_sound(decode_plain(form_, bytes_, values, const_cast<void*>(dense.values)));
    return values == rows ? dense : gather_or_null(dense, places, rows, scratch);
  }
  Vector vector = dictionary_;
  RowIndex* codes = codes_.data() + std::exchange(code_, code_ + values);
  vector.index = codes;
  if (values == rows) {
    vector.nulls = nullptr;
    return vector;
  }
  // The null's code is lent the place after these values.
  const RowIndex displaced = std::exchange(codes[values], dictionary_.entries - 1);
  for (std::size_t row = 0; row < rows; ++row) places[row] = codes[std::min<RowIndex>(places[row], values)];
  codes[values] = displaced;
  vector.index = places;
  return vector;
}

}  // namespace joinscope::exec
