#pragma once

#include <memory>
#include <span>
#include <vector>

#include "executor/storage/row_store.h"
#include "executor/storage/workspace.h"

namespace joinscope::exec {

using ChunkPtr = std::shared_ptr<const Chunk>;

// Rows in order, as chunks that are in memory while the budget allows and on disk after that.
class Spool {
 public:
  // With `lasting`, the long strings of chunks in memory are kept until the query ends.
  Spool(std::span<const Storage> layout, Workspace& workspace, bool lasting = false);

  void append(const Batch& batch);
  // Call it after the last `append`, and before reading.
  void flush();
  // Adds a chunk that stays in memory.
  void adopt(Chunk chunk);
  // Adds rows straight to the disk, as chunks of one batch.
  void spill(const Batch& rows);

  std::size_t chunks() const { return parts_.size(); }
  std::size_t rows() const { return rows_; }
  ChunkPtr chunk(std::size_t at) const;
  void read(const Sink& sink) const;
  // Skips `first` rows and reads at most `count`; both are lowered by what they used up.
  void read(std::size_t& first, std::size_t& count, const Sink& sink) const;

 private:
  struct Part {
    std::size_t rows = 0;
    ChunkPtr in_memory;
    std::shared_ptr<const SpilledBatches> on_disk;
    std::size_t batch = 0;
  };
  void end_chunk();
  void write_out(std::span<const Batch> batches);

  Workspace* workspace_;
  bool lasting_;
  RowStore open_;
  std::vector<Part> parts_;
  std::size_t rows_ = 0;
};

}  // namespace joinscope::exec
