#pragma once

#include <filesystem>

namespace joinscope::app {

// A new, private folder that is removed with all it holds. Failing to make it raises a DiagnosticError.
class ScratchFolder {
 public:
  ScratchFolder();  // among the system's temporary files
  explicit ScratchFolder(const std::filesystem::path& parent);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace joinscope::app
