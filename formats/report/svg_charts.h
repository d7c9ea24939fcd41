#pragma once

#include <string>

#include "model/report/report.h"

// Drawings for the HTML page, in its colours. Each is empty where the query lacks its figures.
namespace joinscope::formats {

std::string plan_svg(const QueryReport& query);
std::string stages_svg(const QueryReport& query);
std::string partitions_svg(const QueryReport& query);

}  // namespace joinscope::formats
