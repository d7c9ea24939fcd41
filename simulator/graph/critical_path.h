#pragma once

#include <optional>
#include <span>
#include <vector>

#include "simulator/simulate.h"

namespace joinscope::sim {

// Why a stage started no sooner. Stages are named by their position.
struct StageCauses {
  std::vector<int> waited_for;
  std::optional<int> queued_behind;  // the stage that held the slot of its first task
};

// Marks the chain of stages, each held up by the one before, that ends with the last.
void mark_critical_path(std::span<StageTiming> stages, std::span<const StageCauses> causes);

}  // namespace joinscope::sim
