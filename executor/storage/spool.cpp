#include "executor/storage/spool.h"

namespace joinscope::exec {

Spool::Spool(std::span<const Storage> layout, Workspace& workspace, bool lasting)
    : workspace_(&workspace), lasting_(lasting), open_(layout, workspace.memory) {}

void Spool::append(const Batch& batch) {
  // Chunks of a known greatest length never have to grow, which would copy them.
  constexpr std::size_t most_rows = 16 * batch_rows;
  if (open_.rows() + batch.rows > most_rows) {
    end_chunk();
    open_.reserve(most_rows);
  }
  open_.append(batch);
  if (open_.bytes() >= workspace_->memory.chunk_bytes()) end_chunk();
}

void Spool::flush() {
  end_chunk();
  open_.take();
}

void Spool::end_chunk() {
  if (open_.rows() == 0) return;
  if (workspace_->memory.can_keep()) {
    if (lasting_) workspace_->keep_to_the_end(open_.release_strings());
    adopt(open_.take());
  } else {
    const Batch rows = open_.view();
    write_out({&rows, 1});
    open_.clear();
  }
}

void Spool::adopt(Chunk chunk) {
  if (chunk.rows == 0) return;
  rows_ += chunk.rows;
  parts_.push_back({.rows = chunk.rows, .in_memory = std::make_shared<const Chunk>(std::move(chunk))});
}

void Spool::spill(const Batch& rows) {
  constexpr std::size_t batches_per_write = 8;
  std::vector<Batch> batches;
  for_each_slice(rows, [&](const Batch& batch) {
    batches.push_back(batch);
    if (batches.size() == batches_per_write) write_out(std::exchange(batches, {}));
  });
  if (!batches.empty()) write_out(batches);
}

void Spool::write_out(std::span<const Batch> batches) {
  const auto written = std::make_shared<const SpilledBatches>(batches, workspace_->spill_file, workspace_->memory);
  for (std::size_t at = 0; at < batches.size(); ++at) {
    rows_ += batches[at].rows;
    parts_.push_back({.rows = batches[at].rows, .on_disk = written, .batch = at});
  }
}

ChunkPtr Spool::chunk(std::size_t at) const {
  const Part& part = parts_[at];
  return part.in_memory ? part.in_memory : std::make_shared<const Chunk>(part.on_disk->read(part.batch));
}

void Spool::read(const Sink& sink) const {
  for (std::size_t at = 0; at < parts_.size(); ++at) for_each_slice(*chunk(at), sink);
}

void Spool::read(std::size_t& first, std::size_t& count, const Sink& sink) const {
  for (std::size_t at = 0; at < parts_.size() && count > 0; ++at) {
    const std::size_t skipped = std::min(first, parts_[at].rows);
    const std::size_t taken = std::min(count, parts_[at].rows - skipped);
    if (taken > 0) for_each_slice(slice(*chunk(at), skipped, taken), sink);
    first -= skipped;
    count -= taken;
  }
}

}  // namespace joinscope::exec
