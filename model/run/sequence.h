#pragma once

#include "model/report/report.h"

namespace joinscope {

// Adds a run that starts when `run` ends, as a scenario's next action does. Its stages are numbered on from the last.
void append_run(RunReport& run, RunReport next);

}  // namespace joinscope
