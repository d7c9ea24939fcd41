#pragma once

#include <vector>

#include "model/cost/stage_features.h"
#include "model/lift/evidence.h"

namespace joinscope {

// One logged stage as a physical stage of the model, with what was measured of it.
struct LoggedPlanStage {
  MeasuredStage measured;         // a shuffle's StageRead has a slice for each task, but not the true ones
  const StageRun* run = nullptr;  // `measured.task_records` follow its `succeeded`
};

// The stages that finished, inputs first; a reused one once.
std::vector<LoggedPlanStage> logged_plan_stages(const PhysicalQuery& query, const Evidence& evidence);

}  // namespace joinscope
