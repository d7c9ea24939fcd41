#pragma once

#include <optional>
#include <span>
#include <string>

#include "formats/scenario/json_node.h"
#include "formats/scenario/scenario.h"

namespace joinscope::formats {

struct TableEntry {
  Table table;
  std::optional<TableStatistics> statistics;  // none for a table given by path
};

TableEntry read_table(const std::string& name, const JsonNode& node, const TableOpener& open);

// In the order of FileFormat.
std::span<const std::string> file_format_names();

}  // namespace joinscope::formats
