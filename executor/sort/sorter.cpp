#include "executor/sort/sorter.h"

#include "executor/sort/key_packer.h"

namespace joinscope::exec {
namespace {

// The unread rows of one sorted run.
struct RunCursor {
  const Spool* run = nullptr;
  std::size_t next_chunk = 0;
  ChunkPtr rows;
  Chunk keys;
  std::size_t row = 0;
};

}  // namespace

SortOrder::SortOrder(std::span<const SortKey> sort_keys, const Binding& binding) : layout(storage_of(binding.columns)) {
  std::vector<ExprPtr> exprs;
  for (const SortKey& key : sort_keys) {
    exprs.push_back(key.expr);
    directions.push_back({key.ascending, key.nulls_first});
  }
  keys = Projection(exprs, binding);
}

Sorter::Sorter(const SortOrder& order, Worker& worker, std::size_t wanted)
    : order_(order), worker_(worker), wanted_(wanted), rows_(order.layout, worker.memory) {}

void Sorter::add(const Batch& batch) {
  constexpr std::size_t sorting_bytes_per_row = 24;
  rows_.append(batch);
  if (rows_.rows() / 4 > std::max(wanted_, batch_rows)) {
    rows_.append(slice(sorted(rows_), 0, wanted_));
  } else if (worker_.memory.should_spill(rows_.bytes() + rows_.rows() * sorting_bytes_per_row)) {
    spill_run();
  }
}

// Empties the store.
Chunk Sorter::sorted(RowStore& rows) const {
  Chunk chunk = rows.take();
  Array<RowIndex> order = sort_order(order_.keys.evaluate_all(chunk, worker_), order_.directions, worker_.memory);
  for (Vector& column : chunk.columns) column.index = order.data();
  chunk.buffers.push_back(order.take());
  return chunk;
}

void Sorter::spill_run() {
  if (rows_.rows() > 0) runs_.emplace_back(order_.layout, worker_.workspace).spill(sorted(rows_));
}

void Sorter::finish(const Sink& sink) {
  if (runs_.empty()) return for_each_slice(sorted(rows_), sink);
  spill_run();
  constexpr std::size_t most_runs = 64;
  for (; runs_.size() > most_runs; runs_.erase(runs_.begin(), runs_.begin() + most_runs)) {
    Spool longer(order_.layout, worker_.workspace);
    merge(std::span(runs_).first(most_runs), [&](const Batch& batch) { longer.spill(batch); });
    runs_.push_back(std::move(longer));
  }
  merge(runs_, sink);
}

void Sorter::finish(Spool& spool) {
  if (runs_.empty()) return spool.adopt(sorted(rows_));
  finish([&](const Batch& batch) { spool.append(batch); });
  spool.flush();
}

// Each round takes from every run the rows that no unread chunk can precede, and sorts them: a merge by whole slices,
// with the vectorized sort in place of a heap.
void Sorter::merge(std::span<const Spool> runs, const Sink& sink) const {
  std::vector<RunCursor> cursors;
  for (const Spool& run : runs) cursors.push_back({.run = &run});
  RowStore round(order_.layout, worker_.memory);
  while (true) {
    worker_.workspace.raise_if_stopped();
    for (RunCursor& cursor : cursors) {
      if (cursor.row < cursor.keys.rows || cursor.next_chunk == cursor.run->chunks()) continue;
      cursor.rows = cursor.run->chunk(cursor.next_chunk++);
      cursor.keys = order_.keys.evaluate_all(*cursor.rows, worker_);
      cursor.row = 0;
    }
    std::erase_if(cursors, [](const RunCursor& cursor) { return cursor.row == cursor.keys.rows; });
    if (cursors.empty()) return;
    const auto against_last = [&](const RunCursor& cursor, std::size_t row, const RunCursor& other) {
      return compare_rows(cursor.keys, row, other.keys, other.keys.rows - 1, order_.directions);
    };
    const RunCursor& lowest = *std::ranges::min_element(
        cursors, [&](const RunCursor& a, const RunCursor& b) { return against_last(a, a.keys.rows - 1, b) < 0; });
    for (RunCursor& cursor : cursors) {
      // Ties go to the earlier run, which keeps the sort stable.
      const int most = &cursor <= &lowest ? 0 : -1;
      const std::size_t end = gallop(cursor.row, cursor.keys.rows,
                                     [&](std::size_t row) { return against_last(cursor, row, lowest) <= most; });
      round.append(slice(*cursor.rows, cursor.row, end - cursor.row));
      cursor.row = end;
    }
    for_each_slice(sorted(round), sink);
  }
}

}  // namespace joinscope::exec
