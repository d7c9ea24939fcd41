#pragma once

#include <vector>

#include "model/report/report.h"
#include "simulator/simulate.h"

namespace joinscope::sim {

// What went wrong in a simulated run, worst first: an abort, retries, lost output and speculative copies.
std::vector<Finding> findings_of(const SimulationResult& run);

}  // namespace joinscope::sim
