#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/report/report.h"

namespace joinscope {
struct ApplicationLog;
}

namespace joinscope::app {

enum class TaskMeasure : std::uint8_t { time, gc_time, fetch_wait, input, shuffle_read, shuffle_write, spill };

constexpr bool is_in_bytes(TaskMeasure measure) { return measure >= TaskMeasure::input; }

// The tasks of one stage, over all of its attempts.
struct TaskSummary {
  struct Spread {
    TaskMeasure measure = TaskMeasure::time;
    std::array<double, 5> quartiles{};  // least, 25%, median, 75% and most
    double total = 0;
  };

  std::vector<double> seconds;  // of those that succeeded, shortest first
  std::vector<Spread> spreads;  // of the same; a measure that is 0 throughout is left out
  std::size_t failed = 0;
  std::size_t killed = 0;
  std::size_t speculative = 0;
  std::string error;  // the first
};

TaskSummary logged_tasks(const ApplicationLog& log, int stage);

// Where AQE merged or split a shuffle's partitions, a log has only what each task of the next stage read.
// Each of these has such a stage, with a partition for each of its tasks.
std::vector<ShuffleReport> reads_after_aqe(const ApplicationLog& log, const QueryReport& query);

// A prediction has only the times.
TaskSummary simulated_tasks(const Timeline& timeline, int stage);

}  // namespace joinscope::app
