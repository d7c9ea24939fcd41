#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// A file of result rows. It is written under another name, and takes its own only on `commit`.
class OutputFile {
 public:
  virtual ~OutputFile() = default;
  virtual void write(const Batch& batch) = 0;
  virtual void commit() = 0;
};

// A .parquet or .csv file. Raises at once if it cannot be written.
std::unique_ptr<OutputFile> open_output(const std::filesystem::path& path, std::span<const Column> columns);

}  // namespace joinscope::exec
