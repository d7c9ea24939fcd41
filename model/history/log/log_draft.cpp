#include "model/history/log/log_draft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "model/base/text.h"
#include "model/history/log/nested_queries.h"
#include "model/history/log/secrets.h"

namespace joinscope {
namespace {

void set_clock(ApplicationLog& log) {
  const auto start = static_cast<double>(log.start_millis);
  const auto shift = [start](double& time) { time = std::max(0.0, time - start) / 1000; };
  const auto shift_known = [&](LogTime& from, LogTime& to) {
    if (from) shift(*from);
    if (to) shift(*to);
    if (from && to) to = std::max(*from, *to);
  };
  shift(log.last_event);
  if (log.end) shift(*log.end);
  for (LoggedExecutor& executor : log.executors) shift_known(executor.added, executor.removed);
  for (LoggedJob& job : log.jobs) shift_known(job.submitted, job.completed);
  for (LoggedQuery& query : log.queries) shift_known(query.start, query.end);
  for (LoggedStage& stage : log.stages) {
    shift_known(stage.submitted, stage.completed);
    for (LoggedTask& task : stage.tasks) {
      shift(task.launch);
      shift(task.finish);
    }
    for (LoggedTask& task : stage.unfinished) {
      shift(task.launch);
      task.finish = log.last_event;
    }
  }
}

// A later job lists a finished shuffle again under a new stage id. Both stages end in the same RDD.
void replace_skipped_parents(ApplicationLog& log, const std::map<int, int>& last_rdds) {
  std::map<int, int> writers;
  for (LoggedStage& stage : log.stages) {
    std::set<int> parents;
    for (const int parent : stage.parents) {
      const auto rdd = last_rdds.find(parent);
      if (find_stage(log, parent) != nullptr)
        parents.insert(parent);
      else if (rdd != last_rdds.end() && writers.contains(rdd->second))
        parents.insert(writers[rdd->second]);
    }
    // Spark numbers parents first, so this drops only what would make a cycle.
    stage.parents.assign(parents.begin(), parents.lower_bound(stage.id));
    if (const auto rdd = last_rdds.find(stage.id); rdd != last_rdds.end()) writers[rdd->second] = stage.id;
  }
}

void infer_unannounced_cores(ApplicationLog& log) {
  if (std::ranges::none_of(log.executors, [](const LoggedExecutor& executor) { return executor.cores == 0; })) return;
  std::map<std::int32_t, std::vector<std::pair<double, int>>> changes;
  for (const LoggedStage& stage : log.stages) {
    for (const LoggedTask& task : stage.tasks) {
      if (log.executors[static_cast<std::size_t>(task.executor)].cores != 0 || task.end == TaskEnd::resubmitted)
        continue;
      // The driver hands out a slot before it records the last task's end, so only the run itself is sure to hold it.
      changes[task.executor].emplace_back(task.launch, 1);
      changes[task.executor].emplace_back(task.has_metrics ? task.launch + task.run_seconds : task.finish, -1);
    }
  }
  for (auto& [executor, steps] : changes) {
    std::ranges::sort(steps);
    int& cores = log.executors[static_cast<std::size_t>(executor)].cores;
    int running = 0;
    for (const auto& [time, step] : steps) cores = std::max(cores, running += step);
  }
  for (LoggedExecutor& executor : log.executors) executor.cores = std::max(executor.cores, 1);
}

void note_count(LoadReport& load, std::int64_t count, std::string_view noun, std::string_view what) {
  if (count > 0) load.notes.push_back(plural(static_cast<double>(count), noun).append(what));
}

void write_load_report(ApplicationLog& log, const LogDraft& draft) {
  LoadReport& load = log.load;
  if (!draft.damage.empty())
    load.notes.push_back(fmt::format("The log was read only in part: {}.", draft.damage));
  else if (load.truncated)
    load.notes.emplace_back("The log is cut off inside a line.");
  load.truncated |= !draft.damage.empty();
  note_count(load, load.skipped_lines, "line",
             fmt::format(" skipped as invalid, starting at line {}.", load.first_skipped_line));
  if (!log.has_start) load.notes.emplace_back("The application's start is missing; times count from the first event.");
  if (!log.end)
    load.notes.emplace_back(
        "The application's end is missing: it was still running, was killed, or ran on Databricks.");
  if (log.conf.empty())
    load.notes.emplace_back("The log's environment event is missing, so Spark's default settings are assumed.");
  if (log.spark_version.empty()) load.notes.emplace_back("The log names no Spark version.");
  for (const LoggedStage& stage : log.stages) load.missing_tasks += missing_tasks(stage);
  note_count(load, load.missing_tasks, "task", " of completed stages never ended in the log, so totals are too low.");
  note_count(load, std::ranges::count(log.executors, LogTime{}, &LoggedExecutor::added), "executor",
             " ran tasks with no ExecutorAdded event, so cores are inferred from the tasks.");
  note_count(load, std::ranges::count(log.jobs, LogTime{}, &LoggedJob::submitted), "job", " with no start time.");
  note_count(load, std::ranges::count(log.jobs, LogTime{}, &LoggedJob::completed), "job", " with no end time.");
  note_count(load, draft.queries_without_start, "SQL execution", " left out because the start event is missing.");
  note_count(load, std::ranges::count(log.queries, LogTime{}, &LoggedQuery::end), "SQL execution", " with no end.");
  std::vector<std::string> unknown;
  unknown.reserve(load.unknown_events.size());
  for (const auto& [name, count] : load.unknown_events) unknown.push_back(fmt::format("{} ({})", name, count));
  if (!unknown.empty())
    load.notes.push_back(fmt::format("These events were not interpreted: {}.", fmt::join(unknown, ", ")));
}

}  // namespace

ApplicationLog finish_log(LogDraft draft) {
  ApplicationLog log = std::move(draft.log);
  for (auto& [id, job] : draft.jobs) {
    if (const auto query = draft.queries.find(job.query.value_or(-1)); query != draft.queries.end())
      query->second.jobs.push_back(id);
    else
      job.query.reset();
    log.jobs.push_back(std::move(job));
  }
  for (auto& [key, stage] : draft.stages) {
    if (!draft.queries.contains(stage.query.value_or(-1))) stage.query.reset();
    // A stage that is over has no running task, only ends that the log dropped.
    if (stage.completed && stage.failure.empty()) stage.unfinished.clear();
    log.stages.push_back(std::move(stage));
  }
  for (auto& [id, query] : draft.queries) log.queries.push_back(std::move(query));
  for (auto& [id, metric] : log.metrics) std::ranges::sort(metric.stages, {}, &StageMetric::stage);

  if (!log.has_start) log.start_millis = static_cast<std::int64_t>(draft.first_millis.value_or(0));
  set_clock(log);
  replace_skipped_parents(log, draft.last_rdds);
  infer_unannounced_cores(log);
  link_nested_queries(log);
  remove_secrets(log);
  write_load_report(log, draft);
  return log;
}

}  // namespace joinscope
