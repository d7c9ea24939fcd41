#pragma once

#include "executor/generate/write_tables.h"
#include "executor/profile/measure.h"

namespace joinscope::exec {

struct Batch;
struct ByteRange;
struct ScanColumns;
struct Worker;
class OutputFile;

// Everything that needs Arrow. Arrow brings over a hundred shared libraries, which take longer to load than most
// commands take to answer, so this code is a module beside the program and is loaded on first use.
struct ArrowModule {
  std::vector<Field> (*parquet_fields)(const std::string& path);
  std::vector<Field> (*csv_columns)(const Table& table, const Job& job);
  std::vector<Field> (*json_columns)(const Table& table, const Job& job);
  bool (*is_compressed_text)(std::string_view path);
  void (*scan)(const ScanColumns& scan, const DataFile& file, ByteRange range, Worker& worker,
               const std::function<void(const Batch&)>& sink);
  std::unique_ptr<OutputFile> (*open_output)(const std::filesystem::path& path, std::span<const Column> columns);
  decltype(&exec::measure_tables) measure_tables;
  decltype(&exec::write_tables) write_tables;
  decltype(&exec::escaped_path_name) escaped_path_name;
};

// Ends the program if the module is missing, as the system does for a missing library.
const ArrowModule& arrow_module();

}  // namespace joinscope::exec
