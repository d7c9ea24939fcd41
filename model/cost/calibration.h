#pragma once

#include <array>

#include "model/cost/features.h"
#include "model/cost/hardware.h"

namespace joinscope {

// What work costs on one kind of hardware.
struct Calibration {
  Features seconds_per{};
  Hardware hardware;
};

const Calibration& default_calibration();

}  // namespace joinscope
