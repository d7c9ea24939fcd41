#include "app/overview/task_summary.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>
#include <span>

#include "model/history/log/application_log.h"
#include "model/history/log/error_text.h"

namespace joinscope::app {
namespace {

// Sorts the values.
void add_spread(TaskSummary& summary, TaskMeasure measure, std::vector<double>& values) {
  std::ranges::sort(values);
  if (values.empty() || values.back() <= 0) return;
  const auto quartile = [&](std::size_t nth) { return values[std::min(values.size() * nth / 4, values.size() - 1)]; };
  summary.spreads.push_back({measure,
                             {quartile(0), quartile(1), quartile(2), quartile(3), quartile(4)},
                             std::reduce(values.begin(), values.end())});
}

}  // namespace

TaskSummary logged_tasks(const ApplicationLog& log, int stage) {
  TaskSummary summary;
  std::vector<const LoggedTask*> measured;
  for (const LoggedStage& attempt : log.stages) {
    if (attempt.id != stage) continue;
    const std::string& error = attempt.task_failure.empty() ? attempt.failure : attempt.task_failure;
    if (summary.error.empty() && !error.empty()) summary.error = root_exception(error);
    for (const LoggedTask& task : attempt.tasks) {
      if (task.end == TaskEnd::resubmitted) continue;
      summary.speculative += task.speculative ? 1 : 0;
      if (!task.succeeded()) {
        ++(task.end == TaskEnd::killed || task.end == TaskEnd::other ? summary.killed : summary.failed);
        continue;
      }
      summary.seconds.push_back(task.seconds());
      if (task.has_metrics) measured.push_back(&task);
    }
  }
  add_spread(summary, TaskMeasure::time, summary.seconds);
  const auto add = [&](TaskMeasure measure, auto field) {
    std::vector<double> values;
    values.reserve(measured.size());
    for (const LoggedTask* task : measured) values.push_back(static_cast<double>(std::invoke(field, task)));
    add_spread(summary, measure, values);
  };
  add(TaskMeasure::gc_time, &LoggedTask::gc_seconds);
  add(TaskMeasure::fetch_wait, &LoggedTask::fetch_wait_seconds);
  add(TaskMeasure::input, &LoggedTask::input_bytes);
  add(TaskMeasure::shuffle_read, &LoggedTask::shuffle_read_bytes);
  add(TaskMeasure::shuffle_write, &LoggedTask::shuffle_write_bytes);
  add(TaskMeasure::spill, &LoggedTask::disk_spill_bytes);
  return summary;
}

std::vector<ShuffleReport> reads_after_aqe(const ApplicationLog& log, const QueryReport& query) {
  std::vector<ShuffleReport> reads;
  for (const StageReport& stage : query.stages) {
    const bool lacks_sizes = std::ranges::any_of(query.shuffles, [&](const ShuffleReport& shuffle) {
      return shuffle.partition_bytes.empty() && std::ranges::contains(stage.parents, shuffle.stage);
    });
    if (!lacks_sizes) continue;
    const auto attempt = std::ranges::find(log.stages, stage.id, &LoggedStage::id);
    if (attempt == log.stages.end()) continue;
    std::map<std::int64_t, double> by_task;
    for (const LoggedTask& task : attempt->tasks) {
      if (task.succeeded() && task.has_metrics) by_task[task.index] = static_cast<double>(task.shuffle_read_bytes);
    }
    if (by_task.empty()) continue;
    reads.push_back({.label = "what each of its tasks read from the shuffle",
                     .stage = stage.id,
                     .partition_bytes = by_task | std::views::values | std::ranges::to<std::vector>()});
  }
  return reads;
}

TaskSummary simulated_tasks(const Timeline& timeline, int stage) {
  TaskSummary summary;
  for (const TaskSpan& task : timeline.tasks) {
    if (task.stage != stage) continue;
    summary.speculative += task.speculative ? 1 : 0;
    if (task.ended == AttemptEnd::succeeded)
      summary.seconds.push_back(task.seconds());
    else
      ++(task.ended == AttemptEnd::killed ? summary.killed : summary.failed);
  }
  add_spread(summary, TaskMeasure::time, summary.seconds);
  return summary;
}

}  // namespace joinscope::app
