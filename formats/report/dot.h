#pragma once

#include <string>

#include "model/report/report.h"

namespace joinscope::formats {

// The final plan for Graphviz: every operator, boxed by stage, with rows on the edges.
std::string plan_dot(const QueryReport& query);

}  // namespace joinscope::formats
