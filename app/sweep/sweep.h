#pragma once

#include <vector>

#include "app/explain/input.h"
#include "model/tune/sweep.h"

namespace joinscope::app {

struct SweepRequest {
  InputPtr input;
  WhatIf what_if;
  // One or two. With none, answers the standing questions: the highest safe broadcast threshold, the best partition
  // count, the useful number of executors and the room for growth.
  std::vector<SweepAxis> axes;
};

// Runs on all cores.
Expected<Sweep> sweep(const SweepRequest& request, const Job& job = {});

}  // namespace joinscope::app
