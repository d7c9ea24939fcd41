// Executors arrive, and are asked for and given back. Spark: ExecutorAllocationManager.
#include <algorithm>
#include <cmath>
#include <utility>

#include "simulator/engine/simulation.h"

namespace joinscope::sim {

void Simulation::grant_executors() {
  for (int executor = 0; executor < executors_.places(); ++executor) {
    const ExecutorPlace& place = layout_.executors[executor];
    if (place.added != never) request(executor, place.added);
    if (place.removed != never) set_timer(std::max(place.removed, place.added), Timer::Kind::drain, executor);
  }
  if (const auto time = policy_.faults.executor_loss_at) set_timer(*time, Timer::Kind::lose, -1);
}

void Simulation::request(int executor, double arrival) {
  executors_[executor].state = ExecutorState::starting;
  set_timer(arrival, Timer::Kind::arrive, executor);
}

void Simulation::arrive(int executor) {
  executors_.add(executor, now_);
  fabric_.set_serving_hosts(now_, layout_.serving_hosts.value_or(executors_.used_hosts()));
  if (const auto mean = policy_.faults.executor_lifetime) {
    const int span = executors_[executor].span;
    const double life = -*mean * std::log1p(-policy_.faults.draw(FaultPolicy::Draw::lifetime, span));
    set_timer(now_ + life, Timer::Kind::lose, executor, span);
  }
  offer(executor);
}

void Simulation::drain(int executor) {
  Executor& leaving = executors_[executor];
  if (leaving.state != ExecutorState::live) return;
  if (executors_.count(ExecutorState::live) + executors_.count(ExecutorState::starting) == 1) return;
  leaving.state = ExecutorState::draining;
  if (leaving.running == 0) on_idle(executor);
}

void Simulation::on_idle(int executor) {
  Executor& idle = executors_[executor];
  if (idle.state == ExecutorState::draining) return executors_.remove(executor, now_);
  if (!policy_.allocation || idle.state != ExecutorState::live) return;
  idle.idle_since = now_;
  set_timer(now_ + policy_.allocation->idle_timeout, Timer::Kind::idle, executor, idle.span);
}

void Simulation::release_if_idle(int executor) {
  const Executor& idle = executors_[executor];
  if (idle.running > 0 || now_ < idle.idle_since + policy_.allocation->idle_timeout) return;
  // With no shuffle service, an executor stays for as long as it holds shuffle files.
  if (idle.holds_shuffle && !policy_.shuffle_service) return;
  const bool tasks_wait = std::ranges::any_of(active_, [](const StageRun* stage) { return stage->queue.size() > 0; });
  if (!tasks_wait && executors_.live() > policy_.allocation->least) executors_.remove(executor, now_);
}

void Simulation::watch_backlog() {
  if (!policy_.allocation || std::exchange(backlog_timer_set_, true)) return;
  set_timer(now_ + policy_.allocation->backlog_timeout, Timer::Kind::backlog);
}

// Each round of a backlog asks for twice as many executors as the last, up to what the tasks could use.
void Simulation::grow() {
  backlog_timer_set_ = false;
  const double tasks = static_cast<double>(outstanding_tasks());
  const double useful = std::max(std::ceil(tasks * policy_.allocation->ratio / executors_[0].slots), 1.0);
  const int held = executors_.places() - executors_.count(ExecutorState::absent);
  const auto wanted = static_cast<std::int64_t>(std::min<double>(useful, executors_.places())) - held;

  std::int64_t asked = tasks > 0 ? std::min(wanted, growth_) : 0;
  const bool capped = asked < growth_;
  growth_ = capped ? 1 : 2 * growth_;
  for (int executor = 0; asked > 0; ++executor) {
    if (executors_[executor].state != ExecutorState::absent) continue;
    request(executor, now_ + hardware_.executor_start_seconds);
    --asked;
  }
  if (!capped) watch_backlog();
}

}  // namespace joinscope::sim
