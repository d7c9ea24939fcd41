#pragma once

#include "model/report/report.h"
#include "simulator/replay/replayer.h"

namespace joinscope::app {

struct Replays {
  sim::Replay unchanged;
  sim::Replay likely;
  sim::Replay best;
  sim::Replay worst;
};

// Puts the replayed times, and the scaled sizes, in place of those that the report observed.
void retime(RunReport& report, const Replays& replays, double scale);

}  // namespace joinscope::app
