#pragma once

#include <span>
#include <vector>

#include "model/log/stage_run.h"

namespace joinscope {

// The stages that the end waited for, first to last: each is the last to finish before the next one started.
std::vector<const StageRun*> critical_path(std::span<const StageRun> runs);

// Why the stages on the path took longer than they had to, worst first. Small shares of `whole_seconds` are left out.
std::vector<Finding> lost_time(const ApplicationLog& log, std::span<const StageRun* const> path, double whole_seconds);

// The time from `start` to `end` in which no stage ran, if it is a large share.
std::optional<Finding> driver_time(std::span<const StageRun> runs, double start, double end);

void sort_findings(std::vector<Finding>& findings);

}  // namespace joinscope
