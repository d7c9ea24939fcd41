#include "executor/scan/parquet_column.h"

#include <parquet/column_page.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <numeric>

#include "executor/scan/hybrid_decoder.h"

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

std::optional<PlainForm> decimal_form(const parquet::ColumnDescriptor& column, const DataType& type) {
  using enum PlainForm::Kind;
  if (!column.logical_type()->is_decimal() || column.type_scale() != type.scale ||
      column.type_precision() > type.precision)
    return {};
  if (column.physical_type() == parquet::Type::INT32) return PlainForm{decimal32, 4};
  if (column.physical_type() == parquet::Type::INT64) return PlainForm{decimal64, 8};
  const bool fits = column.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY && column.type_length() > 0 &&
                    column.type_length() <= 16;
  return fits ? std::optional(PlainForm{decimal_bytes, static_cast<std::size_t>(column.type_length())}) : std::nullopt;
}

std::optional<PlainForm> form_of_type(const parquet::ColumnDescriptor& column, const DataType& type) {
  using enum PlainForm::Kind;
  using parquet::Type;
  const parquet::LogicalType& logical = *column.logical_type();
  const auto stored_as = [&](Type::type physical, bool agrees, PlainForm form) {
    return column.physical_type() == physical && agrees ? std::optional(form) : std::nullopt;
  };
  const auto signed_within = [&](int bits) {
    const auto* integer = dynamic_cast<const parquet::IntLogicalType*>(&logical);
    return integer ? integer->is_signed() && integer->bit_width() <= bits : logical.is_none() && bits >= 32;
  };
  switch (type.kind) {
    case TypeKind::boolean: return stored_as(Type::BOOLEAN, true, {boolean});
    case TypeKind::int8: return stored_as(Type::INT32, signed_within(8), {int32, 4});
    case TypeKind::int16: return stored_as(Type::INT32, signed_within(16), {int32, 4});
    case TypeKind::int32: return stored_as(Type::INT32, signed_within(32), {int32, 4});
    case TypeKind::int64: return stored_as(Type::INT64, signed_within(64), {bits64, 8});
    case TypeKind::date: return stored_as(Type::INT32, logical.is_date(), {int32, 4});
    case TypeKind::float32: return stored_as(Type::FLOAT, true, {float32, 4});
    case TypeKind::float64: return stored_as(Type::DOUBLE, true, {bits64, 8});
    case TypeKind::string: return stored_as(Type::BYTE_ARRAY, logical.is_string(), {text});
    case TypeKind::binary: return stored_as(Type::BYTE_ARRAY, logical.is_none(), {text});
    case TypeKind::decimal: return decimal_form(column, type);
    case TypeKind::timestamp: {
      const auto* time = dynamic_cast<const parquet::TimestampLogicalType*>(&logical);
      if (!time) return stored_as(Type::INT96, true, {int96, 12});
      return stored_as(Type::INT64, time->time_unit() == parquet::LogicalType::TimeUnit::MICROS, {bits64, 8});
    }
    default: return {};
  }
}

}  // namespace

std::optional<PlainForm> plain_form(const parquet::ColumnDescriptor& column, const parquet::ColumnChunkMetaData& chunk,
                                    const DataType& type) {
  using enum parquet::Encoding::type;
  const auto is_known = [](parquet::Encoding::type encoding) {
    return std::ranges::contains(std::array{PLAIN, PLAIN_DICTIONARY, RLE_DICTIONARY, RLE, BIT_PACKED}, encoding);
  };
  const auto& encodings = chunk.encodings();
  const bool flat = column.max_repetition_level() == 0 && column.max_definition_level() <= 1;
  const bool has_run_length_levels = column.max_definition_level() == 0 || std::ranges::contains(encodings, RLE) ||
                                     !std::ranges::contains(encodings, BIT_PACKED);
  return flat && has_run_length_levels && std::ranges::all_of(encodings, is_known) ? form_of_type(column, type)
                                                                                   : std::nullopt;
}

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
    const PageSource::Page& page = pages_.next();
    bytes_ = page.bytes;
    if (page.header->type() == parquet::PageType::DICTIONARY_PAGE) {
      open_dictionary(page);
    } else {
      open_data(page);
    }
  }
  return rows_ - row_;
}

void ParquetColumn::open_dictionary(const PageSource::Page& page) {
  const auto count = static_cast<std::size_t>(static_cast<const parquet::DictionaryPage&>(*page.header).num_values());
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

void ParquetColumn::open_data(const PageSource::Page& source) {
  const auto& page = static_cast<const parquet::DataPage&>(*source.header);
  require_sound(page.num_values() >= 0);
  rows_ = static_cast<std::size_t>(page.num_values());
  row_ = code_ = 0;
  const std::size_t values = open_levels(source);
  const bool plain = page.encoding() == parquet::Encoding::PLAIN;
  coded_ = !plain || form_.kind == PlainForm::Kind::boolean;
  if (!coded_) return;
  require_sound(dictionary_.entries > 0);
  codes_.resize(values + hybrid_slack);
  if (values == 0) return;
  if (form_.kind != PlainForm::Kind::boolean) {
    require_sound(!bytes_.empty() && (page.encoding() == parquet::Encoding::RLE_DICTIONARY ||
                                      page.encoding() == parquet::Encoding::PLAIN_DICTIONARY));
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
std::size_t ParquetColumn::open_levels(const PageSource::Page& page) {
  std::span<const std::uint8_t> levels = page.levels;
  if (optional_ && page.header->type() == parquet::PageType::DATA_PAGE) {
    require_sound(static_cast<const parquet::DataPageV1&>(*page.header).definition_level_encoding() ==
                  parquet::Encoding::RLE);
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
