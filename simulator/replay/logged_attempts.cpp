#include "simulator/replay/logged_attempts.h"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace joinscope::sim {
namespace {

double launch_of(const TimedAttempt* attempt) { return attempt->task->launch; }
double release_of(const TimedAttempt* attempt) { return attempt->task->launch + attempt->held; }

std::vector<TimedAttempt> attempts_of(const LoggedStage& stage) {
  std::vector<TimedAttempt> attempts;
  std::unordered_map<int, double> first_end;  // by executor
  for (const LoggedTask& task : stage.tasks) {
    if (task.end == TaskEnd::resubmitted) continue;
    // What ran on after its stage was over held nothing up.
    const double held = std::min(task.finish, stage.completed.value_or(never)) - task.launch;
    attempts.push_back({.task = &task, .held = static_cast<float>(std::max(held, 0.0))});
    double& first = first_end.try_emplace(task.executor, never).first->second;
    first = std::min(first, task.finish);
  }
  std::ranges::sort(attempts, {}, [](const TimedAttempt& a) { return std::pair(a.task->launch, a.task->index); });
  for (TimedAttempt& attempt : attempts) attempt.first_wave = attempt.task->launch < first_end[attempt.task->executor];
  return attempts;
}

// A launch on a full executor shows that the task about to end there had already given up its slot.
void follow_executor(std::vector<TimedAttempt*>& attempts, int slots) {
  std::ranges::stable_sort(attempts, {}, launch_of);
  const auto ends_later = [](const TimedAttempt* a, const TimedAttempt* b) { return release_of(a) > release_of(b); };
  std::priority_queue<TimedAttempt*, std::vector<TimedAttempt*>, decltype(ends_later)> running;
  bool first_in_jvm = true;
  for (TimedAttempt* attempt : attempts) {
    const double launch = launch_of(attempt);
    while (!running.empty() && (release_of(running.top()) <= launch || std::ssize(running) >= slots)) {
      TimedAttempt* ended = running.top();
      running.pop();
      ended->held = std::min(ended->held, static_cast<float>(launch - launch_of(ended)));
      first_in_jvm = false;
    }
    attempt->first_in_jvm = first_in_jvm;
    attempt->jvm_age = static_cast<float>(launch - launch_of(attempts.front()));
    running.push(attempt);
  }
}

// The simulator's pool for shuffle serving, run backwards: from how long each task waited, and how many others were
// waiting, to the service that it got.
void unshare_fetch_waits(StageAttempts& stages, int hosts) {
  struct Edge {
    double time = 0;
    bool starts = false;
    int waiter = 0;
  };
  std::vector<TimedAttempt*> waiters;
  std::vector<Edge> edges;
  for (std::vector<TimedAttempt>& attempts : stages) {
    for (TimedAttempt& attempt : attempts) {
      attempt.fetch_wait = std::clamp(attempt.task->fetch_wait_seconds, 0.0F, attempt.held);
      if (attempt.fetch_wait == 0) continue;
      edges.push_back({attempt.task->launch, true, static_cast<int>(waiters.size())});
      edges.push_back({attempt.task->launch + attempt.fetch_wait, false, static_cast<int>(waiters.size())});
      waiters.push_back(&attempt);
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::time);

  std::vector<double> served_before(waiters.size());
  double served = 0;
  double last = 0;
  int waiting = 0;
  for (const Edge& edge : edges) {
    served += (edge.time - last) * hosts / std::max(waiting, hosts);
    last = edge.time;
    waiting += edge.starts ? 1 : -1;
    if (edge.starts) served_before[edge.waiter] = served;
    waiters[edge.waiter]->fetch_alone = static_cast<float>(served - served_before[edge.waiter]);
  }
}

}  // namespace

StageAttempts attempts_in(const ApplicationLog& log, const LoggedCluster& cluster) {
  StageAttempts stages;
  for (const LoggedStage& stage : log.stages) stages.push_back(attempts_of(stage));

  std::vector<std::vector<TimedAttempt*>> by_executor(log.executors.size());
  for (std::vector<TimedAttempt>& attempts : stages) {
    for (TimedAttempt& attempt : attempts) by_executor[attempt.task->executor].push_back(&attempt);
  }
  for (std::size_t i = 0; i < by_executor.size(); ++i) {
    follow_executor(by_executor[i], cluster.layout.executors[i].slots);
  }
  unshare_fetch_waits(stages, cluster.hosts);
  return stages;
}

}  // namespace joinscope::sim
