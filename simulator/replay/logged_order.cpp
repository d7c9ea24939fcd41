#include "simulator/replay/logged_order.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "simulator/layout.h"

namespace joinscope::sim {
namespace {

enum class Level : std::uint8_t { query, job, stage };

// What one thread of the driver does from start to end: a root query, else a job, else a stage that has neither.
using ThreadId = std::pair<Level, std::int64_t>;

struct Activity {
  Level level = Level::stage;
  std::int64_t id = 0;
  ThreadId thread;
  double start = 0;
  double end = 0;
  const LoggedStage* stage = nullptr;
  int opening = 0;  // its first event
};

ThreadId thread_of_query(const ApplicationLog& log, std::int64_t id) {
  const LoggedQuery* query = find_query(log, id);
  return {Level::query, query ? query->root.value_or(id) : id};
}

std::vector<Activity> activities_of(const ApplicationLog& log) {
  std::vector<Activity> activities;
  // Where a start or an end is missing, the stages stand in for it.
  std::map<ThreadId, std::pair<double, double>> extents;
  const auto extend = [&](ThreadId owner, double start, double end) {
    auto& extent = extents.try_emplace(owner, start, end).first->second;
    extent = {std::min(extent.first, start), std::max(extent.second, end)};
  };
  const auto add = [&](ThreadId owner, ThreadId thread, LogTime start, LogTime end) {
    if (start) extend(owner, *start, *start);
    if (!extents.contains(owner)) return;
    const double from = start.value_or(extents[owner].first);
    activities.push_back(
        {owner.first, owner.second, thread, from, std::max(from, end.value_or(extents[owner].second))});
  };

  for (const LoggedStage& stage : log.stages) {
    if (!stage.submitted && !stage.completed && stage.tasks.empty()) continue;
    const auto [start, end] = interval_of(stage);
    const ThreadId thread = stage.query ? thread_of_query(log, *stage.query)
                            : stage.job ? ThreadId{Level::job, *stage.job}
                                        : ThreadId{Level::stage, stage.id};
    activities.push_back({Level::stage, stage.id, thread, start, end, &stage});
    if (stage.job) extend({Level::job, *stage.job}, start, end);
    if (stage.query) extend({Level::query, *stage.query}, start, end);
  }
  for (const LoggedJob& job : log.jobs) {
    const ThreadId self{Level::job, job.id};
    add(self, job.query ? thread_of_query(log, *job.query) : self, job.submitted, job.completed);
  }
  for (const LoggedQuery& query : log.queries) {
    add({Level::query, query.id}, thread_of_query(log, query.id), query.start, query.end);
  }
  return activities;
}

class OrderBuilder {
 public:
  void open(Activity& activity) {
    Thread& thread = threads_[activity.thread];
    const LoggedStage* stage = activity.stage;
    const auto job = stage && stage->job ? jobs_.find(*stage->job) : jobs_.end();
    std::vector<int> after;
    if (thread.open == 0) {
      after = start_thread();
      thread.opened = activity.start;
    } else if (job != jobs_.end()) {
      after = {job->second.opening, job->second.latest};
    } else {
      after = continue_thread(thread);
    }
    if (stage) {
      for (const int parent : stage->parents) {
        if (ended_stages_.contains(parent)) after.push_back(ended_stages_[parent]);
      }
    }

    activity.opening = add(stage, activity.start, stage ? activity.end : activity.start, std::move(after));
    if (thread.open++ == 0 && !stage) driver_.last = activity.opening;
    if (stage) {
      ++thread.stages_running;
    } else {
      thread.last = activity.opening;
    }
    if (activity.level == Level::job) jobs_[activity.id] = {activity.opening, activity.opening};
  }

  void close(const Activity& activity) {
    Thread& thread = threads_[activity.thread];
    int event = activity.opening;
    if (const LoggedStage* stage = activity.stage) {
      --thread.stages_running;
      thread.ended.push_back(event);
      ended_stages_[stage->id] = event;
      if (stage->job && jobs_.contains(*stage->job)) jobs_[*stage->job].latest = event;
    } else {
      thread.last = event = add(nullptr, activity.end, activity.end, continue_thread(thread));
    }
    if (activity.level == Level::query) order_.queries[activity.id] = {activity.opening, event};
    if (--thread.open > 0) return;
    --driver_.open;
    driver_.ended.push_back(event);
    driver_.last = event;
    last_closed_ = {event, thread.opened};
  }

  LoggedOrder finish(double end) {
    add(nullptr, end, end, start_thread());
    return std::move(order_);
  }

 private:
  struct Thread {
    int open = 0;
    int stages_running = 0;
    double opened = 0;
    std::optional<int> last;  // event on the driver
    std::vector<int> ended;   // since then
  };
  struct JobEvents {
    int opening = 0;
    int latest = 0;
  };

  int add(const LoggedStage* stage, double start, double end, std::vector<int> after) {
    std::ranges::sort(after);
    after.erase(std::ranges::unique(after).begin(), after.end());
    double ready = 0;
    for (const int event : after) ready = std::max(ready, order_.events[event].end);
    order_.events.push_back({stage, start, end, std::move(after), std::max(start - ready, 0.0)});
    return static_cast<int>(order_.events.size()) - 1;
  }

  std::vector<int> start_thread() {
    std::vector<int> after;
    if (driver_.open++ == 0) after = std::exchange(driver_.ended, {});
    if (driver_.last) after.push_back(*driver_.last);
    return after;
  }

  std::vector<int> continue_thread(Thread& thread) {
    std::vector<int> after = std::exchange(thread.ended, {});
    if (!thread.last) return after;
    // Before Spark 3.4 a nested query does not name its root, but it runs while the root does nothing.
    const double idle_since = order_.events[after.empty() ? *thread.last : after.back()].end;
    if (thread.stages_running == 0 && last_closed_ && last_closed_->second >= idle_since) {
      after.push_back(last_closed_->first);
    }
    after.push_back(*thread.last);
    return after;
  }

  LoggedOrder order_;
  Thread driver_;  // its parts are whole threads
  std::map<ThreadId, Thread> threads_;
  std::map<std::int64_t, JobEvents> jobs_;
  std::map<int, int> ended_stages_;                    // the event of each one's latest attempt
  std::optional<std::pair<int, double>> last_closed_;  // a thread's last event, and when it had opened
};

}  // namespace

std::pair<double, double> interval_of(const LoggedStage& stage) {
  double first = stage.completed.value_or(never);
  double last = 0;
  for (const LoggedTask& task : stage.tasks) {
    first = std::min(first, task.launch);
    last = std::max(last, task.finish);
  }
  const double start = stage.submitted.value_or(first);
  return {start, std::max(start, stage.completed.value_or(last))};
}

LoggedOrder order_of(const ApplicationLog& log) {
  std::vector<Activity> activities = activities_of(log);
  // Within one millisecond: what began earlier ends, innermost first; then things begin, outermost first; then what
  // took no time ends.
  std::vector<std::tuple<double, int, std::size_t>> moments;
  constexpr int opens = 3;
  constexpr int closes_at_once = 6;
  for (std::size_t i = 0; i < activities.size(); ++i) {
    const Activity& activity = activities[i];
    const int depth = std::to_underlying(activity.level);
    moments.emplace_back(activity.start, opens + depth, i);
    moments.emplace_back(activity.end, (activity.end > activity.start ? 0 : closes_at_once) + 2 - depth, i);
  }
  std::ranges::sort(moments);

  OrderBuilder builder;
  for (const auto& [time, rank, i] : moments) {
    if (rank >= opens && rank < closes_at_once) {
      builder.open(activities[i]);
    } else {
      builder.close(activities[i]);
    }
  }
  return builder.finish(log.end.value_or(log.last_event));
}

}  // namespace joinscope::sim
