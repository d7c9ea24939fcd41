#include "executor/profile/survey.h"

#include <arrow/api.h>
#include <arrow/compute/api_aggregate.h>
#include <arrow/compute/initialize.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "executor/profile/key_hashes.h"
#include "executor/tables/arrow_bridge.h"

namespace joinscope::exec {
namespace {

constexpr std::int64_t sample_rows = 2000;
constexpr double key_sample_rows = 50'000;
constexpr std::size_t most_counted_at_once = 32'768;
constexpr std::size_t most_drawn_texts = 5000;

int run_sketch_bits(const KeySurvey& key) { return key.queried ? 14 : 12; }

struct DrawnKey {
  KeyHash hash = 0;
  Row values;
};

// What one thread learns of a key. Merging these in any order gives the same result.
struct ThreadSurvey {
  explicit ThreadSurvey(const KeySurvey& key)
      : most_keys(key.queried ? most_counted_at_once : most_named_keys), fine(key.queried ? 18 : 4) {}

  // Returns false once there are too many keys to count them all.
  bool count(KeyHash hash, Tally tally) {
    const std::uint32_t number = index.add(hash);
    if (number == tallies.size()) tallies.emplace_back();
    tallies[number].add(tally);
    return complete();
  }
  bool complete() const { return tallies.size() <= most_keys; }

  void widen(const Value& value) {
    if (value.is_null()) return;
    if (min.is_null() || value < min) min = value;
    if (value > max) max = value;
  }

  std::size_t most_keys;
  HashIndex index;
  std::vector<Tally> tallies;
  std::vector<Row> names;  // of the first keys
  DistinctSketch fine;
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
  Value min;
  Value max;
};

// What depends on the order of the rows, for a piece or for the pieces so far.
struct OrderedSurvey {
  explicit OrderedSurvey(const KeySurvey& key) : keys(run_sketch_bits(key)), ladder(run_sketch_bits(key)) {}

  DistinctSketch keys;
  RunLadder ladder;
  std::vector<DrawnKey> drawn;
};

struct PieceSurvey {
  std::int64_t rows = 0;
  std::vector<OrderedSurvey> keys;
  std::vector<Row> sample;
};

// One row from each of `sample_rows` equal stretches.
std::vector<std::int64_t> choose_sample(std::int64_t rows, std::uint64_t seed) {
  const std::int64_t count = std::min(rows, sample_rows);
  std::vector<std::int64_t> numbers;
  for (std::int64_t at = 0; at < count; ++at) {
    const std::int64_t first = at * rows / count;
    const auto width = static_cast<std::uint64_t>((at + 1) * rows / count - first);
    numbers.push_back(first + static_cast<std::int64_t>(mixed_bits(seed - static_cast<std::uint64_t>(at)) % width));
  }
  return numbers;
}

void measure_values(const arrow::Array& array, ThreadSurvey& survey) {
  if (array.null_count() == array.length() || arrow::is_nested(array.type_id())) return;
  if (arrow::is_binary_like(array.type_id()))
    survey.bytes += static_cast<const arrow::BinaryArray&>(array).total_values_length();
  const arrow::Datum ends = check_arrow(arrow::compute::MinMax(array));
  for (const auto& end : ends.scalar_as<arrow::StructScalar>().value)
    survey.widen(value_at(*check_arrow(arrow::MakeArrayFromScalar(*end, 1)), 0));
}

void count_every_key(BatchHashes& batch, const TableKey& key, std::span<const KeyHash> hashes, std::int64_t first_row,
                     ThreadSurvey& survey) {
  if (!survey.complete()) return;
  for (std::int64_t row = 0; row < std::ssize(hashes); ++row) {
    const KeyHash hash = hashes[static_cast<std::size_t>(row)];
    if (hash == 0) continue;
    const std::size_t known = survey.tallies.size();
    if (!survey.count(hash, {1, first_row + row})) return;
    if (survey.tallies.size() > known && known < most_named_keys) survey.names.push_back(batch.values(key, row));
  }
}

// Sketches are too coarse for short runs, so a few of those are counted.
void count_short_runs(std::span<const KeyHash> hashes, RunLadder& ladder) {
  HashIndex seen;
  std::size_t row = 0;
  for (const std::size_t length : {1024UZ, 8192UZ}) {
    if (length > hashes.size()) return;
    for (; row < length; ++row) {
      if (hashes[row] != 0) seen.add(hashes[row]);
    }
    ladder.record(static_cast<std::int64_t>(length), static_cast<double>(length), static_cast<double>(seen.size()));
  }
}

class Surveyor {
 public:
  Surveyor(TableScan& scan, std::vector<KeySurvey> keys)
      : scan_(scan),
        seed_(std::hash<std::string>{}(scan.table().name)),
        found_{.keys = std::move(keys), .sample_numbers = choose_sample(scan.rows(), seed_)},
        whole_(found_.keys.begin(), found_.keys.end()),
        threads_(std::vector<ThreadSurvey>(found_.keys.begin(), found_.keys.end())) {}

  TableSurvey run() && {
    check_arrow(arrow::compute::Initialize());
    scan_.start_pass("profiling");
    std::size_t next = 0;
    const auto deal = [&](tbb::flow_control& flow) {
      if (next == scan_.pieces()) flow.stop();
      return next++;
    };
    tbb::parallel_pipeline(
        2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, deal) &
            tbb::make_filter<std::size_t, PieceSurvey>(tbb::filter_mode::parallel,
                                                       [&](std::size_t piece) { return survey_piece(piece); }) &
            tbb::make_filter<PieceSurvey, void>(tbb::filter_mode::serial_in_order,
                                                [&](PieceSurvey piece) { append(std::move(piece)); }));
    tbb::parallel_for(0UZ, found_.keys.size(), [&](std::size_t at) { finish_key(at); });
    return std::move(found_);
  }

 private:
  double key_rate() const { return std::min(1.0, key_sample_rows / static_cast<double>(scan_.rows())); }

  // Each row by the same chance and on its own, which `KeySurvey::chance` relies on.
  std::vector<std::int64_t> draw_key_rows(std::int64_t first_row, std::int64_t rows) const {
    const auto below = static_cast<std::uint64_t>(key_rate() * 0x1p63);
    std::vector<std::int64_t> drawn;
    for (std::int64_t row = 0; row < rows; ++row) {
      if (mixed_bits(seed_ + static_cast<std::uint64_t>(first_row + row)) / 2 < below) drawn.push_back(row);
    }
    return drawn;
  }

  std::vector<std::int64_t> sample_rows_within(std::int64_t first_row, std::int64_t rows) const {
    std::vector<std::int64_t> drawn;
    const auto end = std::ranges::lower_bound(found_.sample_numbers, first_row + rows);
    for (auto next = std::ranges::lower_bound(found_.sample_numbers, first_row); next != end; ++next)
      drawn.push_back(*next - first_row);
    return drawn;
  }

  PieceSurvey survey_piece(std::size_t piece) {
    PieceSurvey survey{.rows = scan_.rows_of(piece),
                       .keys = std::vector<OrderedSurvey>(found_.keys.begin(), found_.keys.end())};
    const std::vector<int> columns = scan_.all_columns();
    int batches = 0;
    scan_.read(piece, columns, [&](const arrow::RecordBatch& batch, std::int64_t first_row) {
      BatchHashes hashes(batch, columns, scan_.table());
      survey_batch(hashes, first_row, batch.num_rows(), batches++ % 16 == 0, survey);
      for (const std::int64_t row : sample_rows_within(first_row, batch.num_rows()))
        survey.sample.push_back(row_at(batch, row));
    });
    return survey;
  }

  void survey_batch(BatchHashes& batch, std::int64_t first_row, std::int64_t rows, bool with_short_runs,
                    PieceSurvey& piece) {
    const std::vector<std::int64_t> many = draw_key_rows(first_row, rows);
    const std::vector<std::int64_t> few = sample_rows_within(first_row, rows);
    for (std::size_t at = 0; at < found_.keys.size(); ++at) {
      const KeySurvey& key = found_.keys[at];
      ThreadSurvey& mine = threads_.local()[at];
      OrderedSurvey& ordered = piece.keys[at];
      const std::vector<KeyHash>& hashes = batch.of(key.key);
      mine.rows += rows - std::ranges::count(hashes, 0);
      if (at < scan_.table().columns.size()) measure_values(batch.array(key.key.columns[0]), mine);
      if (key.queried) mine.fine.add(hashes);
      count_every_key(batch, key.key, hashes, first_row, mine);

      DistinctSketch sketch(run_sketch_bits(key));
      sketch.add(hashes);
      ordered.keys.merge(sketch);
      ordered.ladder.extend(sketch, rows, 0, piece.rows);
      if (with_short_runs) count_short_runs(hashes, ordered.ladder);
      for (const std::int64_t row : key.queried ? many : few) {
        if (const KeyHash hash = hashes[static_cast<std::size_t>(row)]; hash != 0)
          ordered.drawn.push_back({hash, batch.values(key.key, row)});
      }
    }
  }

  void append(PieceSurvey piece) {
    std::ranges::move(piece.sample, std::back_inserter(found_.sample));
    for (std::size_t at = 0; at < whole_.size(); ++at) {
      whole_[at].keys.merge(piece.keys[at].keys);
      whole_[at].ladder.absorb(piece.keys[at].ladder);
      whole_[at].ladder.extend(piece.keys[at].keys, piece.rows, piece.rows + 1, scan_.rows() - 1);
      std::ranges::move(piece.keys[at].drawn, std::back_inserter(whole_[at].drawn));
    }
  }

  ThreadSurvey merge_threads(std::size_t at) {
    KeySurvey& key = found_.keys[at];
    ThreadSurvey all(key);
    for (std::vector<ThreadSurvey>& thread : threads_) {
      ThreadSurvey& part = thread[at];
      all.rows += part.rows;
      all.bytes += part.bytes;
      all.widen(part.min);
      all.widen(part.max);
      all.fine.merge(part.fine);
      for (std::size_t n = 0; n < part.tallies.size() && all.complete(); ++n)
        all.count(part.index.hashes()[n], part.tallies[n]);
      for (std::size_t n = 0; n < part.names.size(); ++n)
        key.names.try_emplace(part.index.hashes()[n], std::move(part.names[n]));
    }
    if (all.tallies.size() > most_named_keys) key.names.clear();
    return all;
  }

  void finish_key(std::size_t at) {
    KeySurvey& key = found_.keys[at];
    ThreadSurvey all = merge_threads(at);
    const DistinctSketch& sketch = key.queried ? all.fine : whole_[at].keys;
    key.rows = static_cast<double>(all.rows);
    key.bytes = static_cast<double>(all.bytes);
    key.min = std::move(all.min);
    key.max = std::move(all.max);
    key.complete = all.complete();
    key.distinct = key.complete ? static_cast<double>(all.tallies.size()) : sketch.estimate();
    key.distinct_error = sketch.relative_error();
    if (key.complete) key.counts = {std::make_shared<HashIndex>(std::move(all.index)), std::move(all.tallies)};
    finish_runs(key, whole_[at]);
    finish_sample(key, std::move(whole_[at].drawn));
  }

  // A run that holds most of the keys shares its sketch's error with the whole table's, where that error is known.
  static void finish_runs(KeySurvey& key, const OrderedSurvey& whole) {
    key.runs = whole.ladder.means();
    const double coarse = whole.keys.estimate();
    for (KeyStatistics::Run& run : key.runs) {
      if (run.rows > 8192 && coarse > 0) run.distinct *= std::pow(key.distinct / coarse, run.distinct / coarse);
    }
  }

  void finish_sample(KeySurvey& key, std::vector<DrawnKey> drawn) const {
    key.sampling_rate =
        key.queried ? key_rate() : static_cast<double>(found_.sample.size()) / static_cast<double>(scan_.rows());
    const std::size_t stride = key.bytes > 0 ? drawn.size() / most_drawn_texts + 1 : 1;
    for (std::size_t at = 0; at < drawn.size(); ++at) {
      DrawnKey& each = drawn[at];
      if (each.values.size() == 1 && at % stride == 0) key.drawn_values.emplace_back(each.hash, each.values[0]);
      if (++key.sampled[each.hash] == 2) key.names.try_emplace(each.hash, std::move(each.values));
    }
  }

  TableScan& scan_;
  std::uint64_t seed_;
  TableSurvey found_;
  std::vector<OrderedSurvey> whole_;
  tbb::enumerable_thread_specific<std::vector<ThreadSurvey>> threads_;
};

void count_hashes(std::span<const KeyHash> hashes, std::int64_t first_row, const HashIndex& index,
                  std::vector<Tally>& tallies) {
  constexpr std::size_t ahead = 16;
  tallies.resize(index.size());
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    if (row + ahead < hashes.size()) index.prefetch(hashes[row + ahead]);
    const std::uint32_t number = index.find(hashes[row]);
    if (number != HashIndex::absent) tallies[number].add({1, first_row + static_cast<std::int64_t>(row)});
  }
}

}  // namespace

double KeySurvey::chance(double key_rows) const {
  if (key_rows == 0) return 0;
  return complete || sampling_rate == 1 ? 1 : -std::expm1(key_rows * std::log1p(-sampling_rate));
}

std::vector<KeyHash> KeySurvey::seen_keys() const {
  std::vector<KeyHash> hashes;
  if (complete) {
    hashes = counts.index->hashes();
  } else {
    for (const auto& [hash, times] : sampled) hashes.push_back(hash);
  }
  std::ranges::sort(hashes);
  return hashes;
}

TableSurvey survey_table(TableScan& scan, std::vector<KeySurvey> keys) { return Surveyor(scan, std::move(keys)).run(); }

void count_watched_keys(TableScan& scan, std::vector<KeySurvey>& keys) {
  std::vector<KeySurvey*> watched;
  std::set<int> needed;
  for (KeySurvey& key : keys) {
    if (key.complete || !key.counts.index) continue;
    watched.push_back(&key);
    needed.insert_range(key.key.columns);
    key.counts.tallies.resize(key.counts.index->size());
  }
  if (watched.empty()) return;
  const std::vector<int> columns(needed.begin(), needed.end());
  tbb::enumerable_thread_specific<std::vector<std::vector<Tally>>> threads(watched.size(), std::vector<Tally>{});
  scan.start_pass("counting the keys of");
  tbb::parallel_for(0UZ, scan.pieces(), [&](std::size_t piece) {
    scan.read(piece, columns, [&](const arrow::RecordBatch& batch, std::int64_t first_row) {
      BatchHashes hashes(batch, columns, scan.table());
      for (std::size_t at = 0; at < watched.size(); ++at)
        count_hashes(hashes.of(watched[at]->key), first_row, *watched[at]->counts.index, threads.local()[at]);
    });
  });
  for (const auto& thread : threads) {
    for (std::size_t at = 0; at < watched.size(); ++at) {
      for (std::size_t n = 0; n < thread[at].size(); ++n) watched[at]->counts.tallies[n].add(thread[at][n]);
    }
  }
}

}  // namespace joinscope::exec
