#pragma once

#include <string>

#include "model/report/report.h"

namespace joinscope::formats {

inline constexpr int report_format_version = 1;

// What `--json` prints. A figure that is not known is null; bytes that are not UTF-8 become U+FFFD.
std::string report_json(const RunReport& report);

// The timeline in Chrome's trace format, which Perfetto opens. The report must have a timeline.
std::string trace_json(const RunReport& report);

}  // namespace joinscope::formats
