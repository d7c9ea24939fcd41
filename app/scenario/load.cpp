#include "app/scenario/load.h"

#include "app/files/files.h"
#include "executor/tables/open_table.h"
#include "formats/scenario/scenario.h"

namespace joinscope::app {

Expected<Scenario> load_scenario(const std::filesystem::path& path, const Job& job) {
  return read_text_file(path).and_then(
      [&](const std::string& text) { return load_scenario_text(text, path.parent_path(), path.string(), job); });
}

Expected<Scenario> load_scenario_text(std::string_view text, const std::filesystem::path& folder,
                                      const std::string& file, const Job& job) {
  return formats::read_scenario(text, file, [&](Table table) {
    table.path = table_location(table.path, folder);
    return exec::open_table(std::move(table), job);
  });
}

std::string table_location(std::string_view path, const std::filesystem::path& folder) {
  constexpr std::string_view local = "file://";
  if (path.starts_with(local)) path.remove_prefix(local.size());
  return path.contains("://") ? std::string(path) : std::filesystem::absolute(folder / path).string();
}

}  // namespace joinscope::app
