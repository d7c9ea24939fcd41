#pragma once

#include <string>

#include "model/lift/sketch.h"

namespace joinscope::formats {

// A scenario file in the short form that people type.
std::string sketch_json(const LiftedQuery& query, const QuerySketch& sketch);

}  // namespace joinscope::formats
