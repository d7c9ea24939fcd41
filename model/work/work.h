#pragma once

#include <vector>

namespace joinscope {

// What one task asks of the cluster. Floats, because a stage can have a million.
struct TaskWork {
  float cpu_seconds = 0;  // on a warm JVM with a core to itself
  float storage_read_bytes = 0;
  float shuffle_read_bytes = 0;
  float spill_bytes = 0;  // written to local disk, then read back
  float shuffle_write_bytes = 0;
  float storage_write_bytes = 0;
};

struct StageWork {
  int id = 0;
  std::vector<int> parents;  // it starts once these have finished
  std::vector<TaskWork> tasks;
  double driver_seconds_before = 0;  // planning and code generation
  double driver_seconds_after = 0;   // building a broadcast
  double result_bytes = 0;           // sent to the driver, over all tasks
  // Paid once by each executor, before the first of the stage's tasks there can go on.
  double broadcast_bytes = 0;
  double broadcast_load_seconds = 0;
};

// The application as the scheduler sees it. It has no clock: it hands over stages as earlier ones end.
class Workload {
 public:
  virtual ~Workload() = default;
  virtual std::vector<StageWork> start() = 0;
  virtual std::vector<StageWork> on_finished(int stage) = 0;
};

}  // namespace joinscope
