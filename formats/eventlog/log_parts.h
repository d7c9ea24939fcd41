#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/eventlog/byte_source.h"

namespace joinscope::formats {

// The files that hold one application's events, in order.
struct LogParts {
  std::vector<std::function<ByteSourcePtr()>> parts;  // each opens one, decompressed; one is open at a time
  std::int64_t stored_bytes = 0;                      // 0 if it is not known
  std::shared_ptr<std::int64_t> consumed = std::make_shared<std::int64_t>(0);  // of the stored bytes
  std::vector<std::string> notes;
};

// Of a file, an archive, a folder with one application, or "-".
LogParts find_parts(const std::filesystem::path& path);

// Refuses a decompression bomb.
void check_expansion(std::int64_t stored_bytes, std::int64_t expanded_bytes);

}  // namespace joinscope::formats
