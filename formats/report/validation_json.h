#pragma once

#include <string>

#include "model/validate/validation.h"

namespace joinscope::formats {

// What `validate --json` prints.
std::string validation_json(const Validation& validation);

}  // namespace joinscope::formats
