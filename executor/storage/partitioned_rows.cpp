#include "executor/storage/partitioned_rows.h"

#include <numeric>

namespace joinscope::exec {

PartitionedRows::PartitionedRows(std::span<const Storage> layout, int partitions, bool may_keep, Workspace& workspace,
                                 Observer observer)
    : workspace_(&workspace),
      partitions_(partitions),
      may_keep_(may_keep),
      observer_(std::move(observer)),
      run_rows_(std::clamp(std::bit_floor(256 * partitions_), 16 * batch_rows, 128 * batch_rows)),
      open_(layout, workspace.memory),
      open_partitions_(workspace.memory) {}

void PartitionedRows::append(const Batch& batch, const std::uint32_t* partitions) {
  if (open_.rows() + batch.rows > run_rows_) {
    end_run();
    open_.reserve(run_rows_);
  }
  open_.append(batch);
  std::copy_n(partitions, batch.rows, open_partitions_.extend(batch.rows));
  if (open_.bytes() >= workspace_->memory.chunk_bytes()) end_run();
}

void PartitionedRows::flush() {
  end_run();
  open_.take();
  open_partitions_.take();
  observer_ = nullptr;
}

void PartitionedRows::end_run() {
  const std::size_t rows = open_.rows();
  if (rows == 0) return;
  const std::span<const std::uint32_t> partitions(open_partitions_.data(), rows);
  Run& run = runs_.emplace_back(std::vector<RowIndex>(partitions_ + 1));
  const bool keep = may_keep_ && workspace_->memory.can_keep();
  if (keep) workspace_->keep_to_the_end(open_.release_strings());

  if (std::ranges::is_sorted(partitions)) {  // as when a join's output is shuffled by its own keys again
    for (std::size_t at = 0; at <= partitions_; ++at) {
      run.starts[at] = std::ranges::lower_bound(partitions, at) - partitions.begin();
    }
    run.in_memory = open_.take();
  } else {
    std::vector<RowIndex> next(partitions_ + 1);
    for (const std::uint32_t partition : partitions) ++next[partition];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), RowIndex{0});
    run.starts = next;
    const Array<RowIndex> order(workspace_->memory, rows);
    RowIndex* places = order.data();
    for (std::size_t row = 0; row < rows; ++row) places[next[partitions[row]]++] = row;
    Batch sorted = open_.view();
    for (Vector& column : sorted.columns) column.index = places;
    run.in_memory = flat_chunk(sorted, workspace_->memory);
  }

  std::vector<Batch> slices;
  for (std::size_t at = 0; at < partitions_; ++at) {
    const std::size_t count = run.starts[at + 1] - run.starts[at];
    if (observer_ && count > 0) observer_(static_cast<int>(at), run.in_memory, run.starts[at], count);
    if (!keep) slices.push_back(slice(run.in_memory, run.starts[at], count));
  }
  if (!keep) {
    run.on_disk = std::make_unique<SpilledBatches>(slices, workspace_->spill_file, workspace_->memory);
    run.in_memory = {};
  }
  open_.clear();
  open_partitions_.resize(0);
}

void PartitionedRows::read(int partition, const Sink& sink) const {
  std::size_t first = 0;
  std::size_t count = SIZE_MAX;
  read(partition, first, count, sink);
}

void PartitionedRows::read(int partition, std::size_t& first, std::size_t& count, const Sink& sink) const {
  for (const Run& run : runs_) {
    const std::size_t rows = run.starts[partition + 1] - run.starts[partition];
    const std::size_t skipped = std::min(first, rows);
    const std::size_t taken = std::min(count, rows - skipped);
    first -= skipped;
    count -= taken;
    if (taken == 0) continue;
    if (run.on_disk) {
      for_each_slice(slice(run.on_disk->read(partition), skipped, taken), sink);
    } else {
      for_each_slice(slice(run.in_memory, run.starts[partition] + skipped, taken), sink);
    }
  }
}

}  // namespace joinscope::exec
