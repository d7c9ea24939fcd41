#pragma once

#include <array>

namespace joinscope {

using Features = std::array<double, 1>;

}  // namespace joinscope
