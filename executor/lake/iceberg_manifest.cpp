#include "executor/lake/iceberg_manifest.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "executor/lake/avro.h"
#include "executor/parquet/plain_decoder.h"
#include "model/base/text.h"
#include "model/base/types/calendar.h"

// Field ids are those of Iceberg's table spec.
namespace joinscope::exec {
namespace {

// Where the period of this number starts, in microseconds; nothing if the transform is not one of time.
std::optional<std::int64_t> period_start(std::string_view transform, std::int64_t number) {
  const auto month_start = [](std::int64_t months) {
    return micros_per_day *
           days_from({static_cast<int>(1970 + floor_div(months, 12)), static_cast<int>(1 + floor_mod(months, 12)), 1});
  };
  const auto within = [&](std::int64_t limit) { return number > -limit && number < limit; };
  if (transform == "year" && within(100'000)) return month_start(12 * number);
  if (transform == "month" && within(1'000'000)) return month_start(number);
  if (transform == "day" && within(10'000'000)) return number * micros_per_day;
  if (transform == "hour" && within(1'000'000'000)) return number * micros_per_hour;
  return std::nullopt;
}

// Iceberg's binary form of one value. A file from before a column was widened has the narrower form.
Value single_value(std::string_view bytes, const DataType& type) {
  if (type.kind == TypeKind::string || type.kind == TypeKind::binary) return {std::string(bytes)};
  if (type.kind == TypeKind::decimal && !bytes.empty() && bytes.size() <= 16) {
    Int128 unscaled = static_cast<std::uint8_t>(bytes[0]) < 128 ? 0 : -1;
    for (const char byte : bytes) unscaled = unscaled << 8U | static_cast<std::uint8_t>(byte);
    return {unscaled};
  }
  if (type.kind == TypeKind::boolean && bytes.size() == 1) return {std::int64_t{bytes[0] != 0 ? 1 : 0}};
  if (bytes.size() != 4 && bytes.size() != 8) return {};
  if (type.kind == TypeKind::float32 || type.kind == TypeKind::float64)
    return {bytes.size() == 4 ? double{load<float>(bytes.data())} : load<double>(bytes.data())};
  if (!is_integral(type) && type.kind != TypeKind::date && type.kind != TypeKind::timestamp) return {};
  if (bytes.size() == 8) return {load<std::int64_t>(bytes.data())};
  const std::int64_t number = load<std::int32_t>(bytes.data());
  if (type.kind != TypeKind::timestamp) return {number};
  // The column was a date when the file was written.
  const std::optional<std::int64_t> micros = period_start("day", number);
  return micros ? Value{*micros} : Value{};
}

// What a partition's value says about the column that it was made from. An unknown transform says nothing.
void add_partition_bounds(std::string_view transform, const Value& stored, std::size_t column, const DataType& type,
                          FileBounds& bounds) {
  const auto* number = std::get_if<std::int64_t>(&stored.held);
  const int width = leading_number<int>(text_after(transform, "[")).value_or(0);
  if (transform == "identity" || transform.starts_with("truncate[")) {
    const Value value = typed_partition_value(stored, type);
    bounds.count_nulls(column, stored.is_null() ? 1 : 0, 1);
    bounds.at_least(column, value);
    if (transform == "identity") {
      bounds.at_most(column, value);
    } else if (number != nullptr && width > 0 && *number < std::numeric_limits<std::int64_t>::max() - width) {
      bounds.at_most(column, {*number + width - 1});
    } else if (type.kind == TypeKind::string && !value.is_null()) {
      bounds.at_most(column, {value.text() + "\U0010FFFF\U0010FFFF"});
    }
  } else if (number != nullptr && transform.starts_with("bucket[")) {
    bounds.in_bucket(column, static_cast<int>(*number), width);
  } else if (number != nullptr && *number > 0 && period_start(transform, *number) &&
             (type.kind == TypeKind::date || type.kind == TypeKind::timestamp)) {
    // Old writers put some times before 1970 one period late, so only later periods are relied on.
    const std::int64_t unit = type.kind == TypeKind::date ? micros_per_day : 1;
    bounds.at_least(column, {*period_start(transform, *number) / unit});
    if (const auto next = period_start(transform, *number + 1)) bounds.at_most(column, {(*next - 1) / unit});
  }
}

class ManifestReader {
 public:
  ManifestReader(const Manifest& manifest, const PartitionSpec& spec, const Table& table)
      : manifest_(manifest), spec_(spec), table_(table) {
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      if (table.columns[at].type.children.empty()) places_[table.lake->columns[at].id] = at;
    }
  }

  // Nothing for a file that the snapshot removed.
  std::optional<ManifestEntry> read(AvroReader& avro) {
    constexpr std::int64_t deleted = 2;
    entry_ = {.sequence = manifest_.sequence, .spec = manifest_.spec, .partition = Row(spec_.size())};
    nulls_.clear();
    greatest_.clear();
    with_nans_.clear();
    paths_ = {};
    bool is_live = true;
    avro.fields([&](int id) {
      if (id == 0) is_live = avro.integer() != deleted;
      if (id == 3) entry_.sequence = avro.integer();
      if (id == 2 && is_live) avro.fields([&](int part) { read_file_field(part, avro); });
    });
    if (!is_live) return std::nullopt;
    require_sound(!entry_.path.empty() && entry_.size > 0 && entry_.rows >= 0);
    if (entry_.data_file.empty() && paths_[0] == paths_[1]) entry_.data_file = paths_[0];
    finish_bounds();
    return std::move(entry_);
  }

 private:
  // Maps are lists of records, whose key is a column's id.
  static void for_each_column(AvroReader& avro, auto visit) {
    avro.items([&] {
      std::optional<std::int64_t> key;
      avro.fields([&](int) {
        if (key) return visit(*key);
        key = avro.integer();
      });
    });
  }

  void read_file_field(int id, AvroReader& avro) {
    switch (id) {
      case 100: entry_.path = avro.text(); break;
      case 101: entry_.format = lower(avro.text()); break;
      case 102: read_partition(avro); break;
      case 103: entry_.rows = avro.integer(); break;
      case 104: entry_.size = avro.integer(); break;
      case 110:
      case 137: read_counts(avro, id == 110); break;
      case 125:
      case 128: read_bounds(avro, id == 125); break;
      case 132: avro.items([&] { entry_.split_offsets.push_back(avro.integer()); }); break;
      case 134: {
        const std::int64_t content = avro.integer();
        require_sound(content >= 0 && content <= 2);
        entry_.content = static_cast<ManifestEntry::Content>(content);
        break;
      }
      case 135: avro.items([&] { entry_.equality_ids.push_back(static_cast<int>(avro.integer())); }); break;
      case 143: entry_.data_file = avro.text(); break;
      case 144: entry_.offset = avro.integer(); break;
      default: break;
    }
  }

  void read_partition(AvroReader& avro) {
    avro.fields([&](int id) {
      const auto field = std::ranges::find(spec_, id, &PartitionField::field_id);
      require_sound(field != spec_.end());
      const bool is_number = avro.kind() == AvroType::Kind::integer || avro.kind() == AvroType::Kind::boolean;
      entry_.partition[field - spec_.begin()] = is_number ? Value{avro.integer()} : Value{std::string(avro.text())};
    });
  }

  void read_counts(AvroReader& avro, bool of_nulls) {
    for_each_column(avro, [&](std::int64_t id) {
      const auto place = places_.find(id);
      if (place == places_.end()) return;
      const std::int64_t count = avro.integer();
      if (of_nulls) nulls_.emplace_back(place->second, count);
      if (!of_nulls && count > 0) with_nans_.push_back(place->second);
    });
  }

  void read_bounds(AvroReader& avro, bool are_least) {
    constexpr std::int64_t deleted_path = 2147483546;
    for_each_column(avro, [&](std::int64_t id) {
      if (id == deleted_path) paths_[are_least ? 0 : 1] = avro.text();
      const auto place = places_.find(id);
      if (place == places_.end()) return;
      Value value = single_value(avro.text(), table_.columns[place->second].type);
      if (const auto* real = std::get_if<double>(&value.held); real != nullptr && std::isnan(*real)) return;
      if (are_least) return entry_.bounds.at_least(place->second, value);
      greatest_.emplace_back(place->second, std::move(value));
    });
  }

  void finish_bounds() {
    for (const auto& [column, nulls] : nulls_) entry_.bounds.count_nulls(column, nulls, entry_.rows);
    for (const auto& [column, value] : greatest_) {
      if (!std::ranges::contains(with_nans_, column)) entry_.bounds.at_most(column, value);  // Spark sorts NaN last
    }
    for (std::size_t at = 0; at < spec_.size(); ++at) {
      const auto place = places_.find(spec_[at].source_id);
      if (place == places_.end()) continue;
      add_partition_bounds(spec_[at].transform, entry_.partition[at], place->second, table_.columns[place->second].type,
                           entry_.bounds);
    }
    entry_.bounds.shrink_to_fit();
  }

  const Manifest& manifest_;
  const PartitionSpec& spec_;
  const Table& table_;
  std::unordered_map<std::int64_t, std::size_t> places_;  // of the flat columns, by id
  // Of the entry being read:
  ManifestEntry entry_;
  std::vector<std::pair<std::size_t, std::int64_t>> nulls_;
  std::vector<std::pair<std::size_t, Value>> greatest_;
  std::vector<std::size_t> with_nans_;
  std::array<std::string, 2> paths_;  // the least and the greatest in a file of deleted positions
};

}  // namespace

Value typed_partition_value(const Value& stored, const DataType& type) {
  if (const auto* bytes = std::get_if<std::string>(&stored.held)) return single_value(*bytes, type);
  require_sound(stored.is_null() || is_integral(type) || type.kind == TypeKind::boolean ||
                type.kind == TypeKind::date || type.kind == TypeKind::timestamp);
  return stored;
}

std::vector<Manifest> read_manifest_list(const std::string& path) {
  std::vector<Manifest> manifests;
  read_avro_file(path, [&](AvroReader& avro) {
    Manifest& manifest = manifests.emplace_back();
    avro.fields([&](int id) {
      if (id == 500) manifest.path = avro.text();
      if (id == 504 || id == 505) manifest.files += static_cast<std::int32_t>(avro.integer());
      if (id == 502) manifest.spec = static_cast<int>(avro.integer());
      if (id == 515) manifest.sequence = avro.integer();
    });
    require_sound(!manifest.path.empty());
  });
  return manifests;
}

std::vector<ManifestEntry> read_manifest(const std::string& path, const Manifest& manifest, const PartitionSpec& spec,
                                         const Table& table) {
  std::vector<ManifestEntry> entries;
  ManifestReader reader(manifest, spec, table);
  read_avro_file(path, [&](AvroReader& avro) {
    if (auto entry = reader.read(avro)) entries.push_back(std::move(*entry));
  });
  require_sound(std::ssize(entries) >= manifest.files);  // a cut between its blocks leaves no other mark
  return entries;
}

}  // namespace joinscope::exec
