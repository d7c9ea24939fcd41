#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace joinscope::sim {

// The tasks of one stage that wait for a slot. Spark: TaskSetManager's pending lists and delay scheduling.
class TaskQueue {
 public:
  struct Locality {
    std::span<const std::int32_t> preferred_hosts;  // empty if no task cares
    int hosts = 0;
    double wait = 0;
    bool every_local_launch_resets = false;  // before Spark 3.1
  };

  TaskQueue() = default;
  TaskQueue(int tasks, const Locality& locality, double now);

  // The task to launch on that host, lowest index first; nothing if all would rather wait for another host.
  std::optional<int> take(int host, double now) {
    if (size_ == 0) return std::nullopt;
    if (!by_host_.empty()) return take_near(host, now);
    --size_;
    if (retries_.empty()) return next_++;
    const int task = retries_.back();
    retries_.pop_back();
    return task;
  }
  void put_back(int task);

  int size() const { return size_; }
  double waits_until() const { return waiting_since_ + locality_.wait; }

 private:
  std::optional<int> take_near(int host, double now);
  std::optional<int> pop_waiting(std::vector<int>& stack);
  void list(int task);

  int size_ = 0;
  int next_ = 0;
  std::vector<int> retries_;

  // With preferences a task is on two stacks, and is dropped from the second when it comes up there.
  Locality locality_;
  std::vector<std::vector<int>> by_host_;
  std::vector<int> indifferent_;
  std::vector<int> all_;
  std::vector<bool> waiting_;
  double waiting_since_ = 0;
  bool refused_ = false;
};

}  // namespace joinscope::sim
