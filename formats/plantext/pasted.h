#pragma once

#include <optional>
#include <string_view>

#include "model/log/application_log.h"

namespace joinscope::formats {

// What `explain()` printed, in any of its modes, or one of Spark's errors about a limit, or both, as a log of one
// query that ran no stage. Nothing if the text holds neither.
std::optional<ApplicationLog> read_pasted(std::string_view text);

}  // namespace joinscope::formats
