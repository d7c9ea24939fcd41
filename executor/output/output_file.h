#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// A .parquet or .csv file of result rows. It is written under another name, and takes its own only on `commit`.
class OutputFile {
 public:
  class Format;

  // Raises at once if the file cannot be written.
  OutputFile(std::filesystem::path path, std::span<const Column> columns);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(const Batch& batch);
  void commit();

 private:
  struct Draft {
    std::filesystem::path path;
    ~Draft();
  };

  std::filesystem::path path_;
  Draft draft_;
  std::unique_ptr<Format> format_;
};

}  // namespace joinscope::exec
