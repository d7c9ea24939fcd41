// The event loop, and stages from handing over to their end. Spark: DAGScheduler.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/work/median.h"
#include "simulator/engine/simulation.h"

namespace joinscope::sim {
namespace {

// Estimates can overflow. Past this every answer is "never", and sums must stay finite.
template <class Number>
void make_finite(Number& amount) {
  amount = std::min(std::max(Number{0}, amount), Number{1e30F});  // in this order, NaN gives 0
}

void make_finite(StageWork& work) {
  for (TaskWork& task : work.tasks) {
#pragma GCC unroll 6
    for (float* amount : {&task.cpu_seconds, &task.storage_read_bytes, &task.shuffle_read_bytes, &task.spill_bytes,
                          &task.shuffle_write_bytes, &task.storage_write_bytes}) {
      make_finite(*amount);
    }
  }
  for (double* amount : {&work.driver_seconds_before, &work.driver_seconds_after, &work.result_bytes,
                         &work.broadcast_bytes, &work.broadcast_load_seconds}) {
    make_finite(*amount);
  }
}

void check_hardware(const Hardware& hardware) {
  for (const auto& [name, field] : hardware_fields) {
    const double value = hardware.*field;
    const double least = name.contains("_per_") ? 1 : 0;
    const double most = field == &Hardware::crowding ? 2 : 1e30;
    if (value >= least && value <= most) continue;
    raise(fmt::format("the hardware's {} is {}", name, value),
          fmt::format("give it a value from {} to {} in the calibration file", least, most));
  }
}

}  // namespace

SimulationResult simulate(Workload& workload, const Conf& conf, const Hardware& hardware,
                          const SimulationOptions& options) {
  check_hardware(hardware);
  const ClusterLayout layout = options.layout ? *options.layout : layout_of(conf);
  return Simulation(workload, layout, policy_of(conf, layout, options.seed), hardware, options).run();
}

Simulation::Simulation(Workload& workload, const ClusterLayout& layout, const Policy& policy, const Hardware& hardware,
                       const SimulationOptions& options)
    : workload_(workload),
      layout_(layout),
      policy_(policy),
      hardware_(hardware),
      options_(options),
      executors_(layout),
      fabric_(executors_.hosts(), executors_.slots(), hardware),
      attempts_(executors_.slots()),
      alarms_(executors_.slots()) {
  if (options.timeline) result_.timeline.emplace();
}

SimulationResult Simulation::run() {
  grant_executors();
  admit(workload_.start(), nullptr);
  for (std::uint32_t events = 0; unended_ > 0 && !result_.aborted_stage; ++events) {
    if (events % 4096 == 0 && options_.stop.stop_requested()) raise("cancelled", "");
    step();
  }
  return conclude();
}

void Simulation::step() {
  const double flow = fabric_.next_end();
  const double alarm = alarms_.empty() ? never : alarms_.least_value();
  const double timer = timers_.empty() ? never : timers_.top().time;
  const double next = std::min({flow, alarm, timer});
  if (next == never) raise("some stages can never run", "give the cluster at least one executor");
  now_ = std::max(now_, next);
  if (next == flow) {
    if (const auto awaited = fabric_.end_next()) on_flow_end(*awaited);
  } else if (next == alarm) {
    spent_alarm_ = alarms_.least_entry();
    on_alarm(spent_alarm_);
    if (spent_alarm_ >= 0) alarms_.clear(spent_alarm_);
  } else {
    const Timer due = timers_.top();
    timers_.pop();
    fire(due);
  }
}

void Simulation::set_timer(double time, Timer::Kind kind, int subject, int span) {
  timers_.push({.time = time, .sequence = timers_set_++, .kind = kind, .subject = subject, .span = span});
}

void Simulation::fire(const Timer& timer) {
  const auto still_there = [&] {
    const Executor& executor = executors_[timer.subject];
    return executor.state == ExecutorState::live && executor.span == timer.span;
  };
  switch (timer.kind) {
    case Timer::Kind::arrive: return arrive(timer.subject);
    case Timer::Kind::drain: return drain(timer.subject);
    case Timer::Kind::lose:
      if (timer.subject < 0 || still_there()) lose(timer.subject);
      return;
    case Timer::Kind::restore: restore_inputs(); return offer_all();
    case Timer::Kind::idle:
      if (still_there()) release_if_idle(timer.subject);
      return;
    case Timer::Kind::backlog: return grow();
    case Timer::Kind::submit: return submit(stages_[timer.subject]);
    case Timer::Kind::end: return end(stages_[timer.subject]);
    case Timer::Kind::locality: stages_[timer.subject].locality_timer_set = false; return offer_all();
    case Timer::Kind::speculate:
      if (timer.time == stages_[timer.subject].speculation_check_at) check_speculation(stages_[timer.subject]);
      return;
  }
}

void Simulation::admit(std::vector<StageWork> stages, const StageRun* after) {
  const std::size_t first = stages_.size();
  for (StageWork& work : stages) {
    StageRun& stage = stages_.emplace_back();
    stage.order = static_cast<int>(stages_.size()) - 1;
    stage.timing.id = work.id;
    stage.work = std::move(work);
    make_finite(stage.work);
    if (after) stage.causes.waited_for.push_back(after->order);
    by_id_[stage.work.id] = &stage;
    ++unended_;
  }
  for (std::size_t i = first; i < stages_.size(); ++i) {
    StageRun& stage = stages_[i];
    for (const int id : stage.work.parents) {
      const auto found = by_id_.find(id);
      if (found == by_id_.end()) continue;
      StageRun& parent = *found->second;
      stage.parents.push_back(&parent);
      stage.causes.waited_for.push_back(parent.order);
      if (parent.ended) continue;
      parent.children.push_back(&stage);
      ++stage.unfinished_parents;
    }
    if (stage.unfinished_parents == 0) {
      set_timer(now_ + stage.work.driver_seconds_before, Timer::Kind::submit, stage.order);
    }
  }
}

void Simulation::submit(StageRun& stage) {
  StageWork& work = stage.work;
  stage.timing.submitted = stage.timing.first_launch = stage.timing.last_finish = now_;
  stage.unfinished = static_cast<int>(work.tasks.size());
  if (stage.unfinished == 0) return complete(stage);

  if (policy_.data_on_hosts && work.preferred_hosts.empty()) place_data(work);
  stage.queue = TaskQueue(stage.unfinished,
                          {.preferred_hosts = work.preferred_hosts,
                           .hosts = static_cast<int>(executors_.hosts().size()),
                           .wait = policy_.locality_wait,
                           .every_local_launch_resets = policy_.every_local_launch_resets},
                          now_);
  stage.durations.reserve(work.tasks.size());
  if (policy_.faults.loses_executors() && !policy_.shuffle_service) {
    stage.writers.assign(work.tasks.size(), -1);
    stage.reads_shuffle = std::ranges::any_of(work.tasks, [](const TaskWork& t) { return t.shuffle_read_bytes > 0; });
  }
  activate(stage);
  if (output_was_lost_) restore_inputs();
  offer_all();
  watch_backlog();
}

void Simulation::place_data(StageWork& work) const {
  const auto hosts = static_cast<double>(executors_.hosts().size());
  for (int task = 0; const TaskWork& needs : work.tasks) {
    const double draw = policy_.faults.draw(FaultPolicy::Draw::data_host, work.id, task++);
    work.preferred_hosts.push_back(needs.storage_read_bytes > 0 ? static_cast<int>(draw * hosts) : any_host);
  }
}

// Spark: FIFOSchedulingAlgorithm.
void Simulation::activate(StageRun& stage) {
  const auto rank = [](const StageRun* run) { return std::pair(run->work.job, run->order); };
  active_.insert(std::ranges::upper_bound(active_, rank(&stage), {}, rank), &stage);
}

void Simulation::complete(StageRun& stage) {
  std::erase(active_, &stage);
  if (output_was_lost_) {
    restore_inputs();
    offer_all();
  }
  if (std::exchange(stage.completed, true)) return;

  stage.timing.last_finish = now_;
  stage.timing.median_task_seconds = median_of(stage.durations);
  // Results queue on the driver's link from when the first is ready.
  const double transfer = layout_.local ? 0 : stage.work.result_bytes / hardware_.network_bytes_per_second;
  const double collected = std::max(now_, std::min(stage.first_finish, now_) + transfer);
  set_timer(collected + stage.work.driver_seconds_after, Timer::Kind::end, stage.order);

  stage.durations = std::vector<float>();
  stage.loaded_at = std::vector<double>();
  if (stage.writers.empty()) {
    stage.queue = TaskQueue();
    stage.work.tasks = std::vector<TaskWork>();
  }
}

void Simulation::end(StageRun& stage) {
  stage.ended = true;
  stage.timing.end = now_;
  --unended_;
  for (StageRun* child : stage.children) {
    if (--child->unfinished_parents > 0) continue;
    set_timer(now_ + child->work.driver_seconds_before, Timer::Kind::submit, child->order);
  }
  admit(workload_.on_finished(stage.work.id), &stage);
}

std::int64_t Simulation::outstanding_tasks() const {
  std::int64_t tasks = 0;
  for (const StageRun* stage : active_) tasks += stage->running + (stage->lacks_input ? 0 : stage->queue.size());
  return tasks;
}

SimulationResult Simulation::conclude() {
  for (int slot = 0; slot < executors_.slots(); ++slot) {
    if (attempts_[slot].stage) vacate(slot, AttemptEnd::killed);
  }
  std::vector<StageCauses> causes;
  for (StageRun& stage : stages_) {
    if (!stage.completed) {
      if (stage.unfinished == 0) stage.timing.submitted = now_;
      if (!stage.launched) stage.timing.first_launch = now_;
      stage.timing.last_finish = now_;
      stage.timing.median_task_seconds = median_of(stage.durations);
    }
    if (!stage.ended) stage.timing.end = now_;
    result_.stages.push_back(stage.timing);
    causes.push_back(std::move(stage.causes));
  }
  mark_critical_path(result_.stages, causes);

  result_.seconds = now_;
  result_.peak_executors = executors_.peak();
  std::vector<ExecutorSpan> spans = executors_.spans(now_);
  for (const ExecutorSpan& span : spans) {
    result_.core_seconds += (span.removed - span.added) * span.slots * static_cast<double>(policy_.task_cpus);
  }
  if (result_.timeline) {
    result_.timeline->seconds = now_;
    result_.timeline->executors = std::move(spans);
  }
  return std::move(result_);
}

}  // namespace joinscope::sim
