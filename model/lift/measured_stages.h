#pragma once

#include <map>
#include <vector>

#include "model/adaptive/adaptive_execution.h"
#include "model/lift/evidence.h"

namespace joinscope {

// One logged stage as a physical stage of the model, with what was measured of it.
struct LoggedPlanStage {
  struct Node {
    double rows = 0;
    double row_bytes = 0;
  };
  Stage stage;  // its id is the logged one. A shuffle's StageRead has a slice for each task, but not the true ones
  const StageRun* run = nullptr;
  std::map<const Plan*, Node> nodes;  // every node of `stage.plan`
};

// The stages that finished, inputs first; a reused one once.
std::vector<LoggedPlanStage> logged_plan_stages(const PhysicalQuery& query, const Evidence& evidence);

}  // namespace joinscope
