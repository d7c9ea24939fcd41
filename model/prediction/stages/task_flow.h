#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/prediction/cost/calibration.h"
#include "model/prediction/cost/operator_costs.h"
#include "model/prediction/stages/held_groups.h"
#include "model/prediction/stages/shuffle_blocks.h"
#include "model/prediction/summary/stage_figures.h"
#include "model/report/report.h"
#include "model/statistics/estimate/data_model.h"

namespace joinscope {

// Tasks that each hold a run of hash partitions, or a part of a split one.
struct HashLayout {
  struct Cut {
    int first = 0;
    int end = 0;
    float part = 1;
  };
  std::vector<ExprPtr> keys;
  int partitions = 0;
  std::vector<Cut> cuts;  // one for each task
};

// Lists that a map-side aggregate collected. They make one row of a hot key, so only their bytes show its skew.
struct CollectedLists {
  RowsPtr elements;
  std::vector<ExprPtr> keys;
  double byte_share = 0;  // of the aggregate's output
};

// The tasks of a stage as they stand after one of its operators.
struct TaskFlow {
  RowsPtr rows;
  NodeLoad load;
  std::vector<TaskWork> work;
  std::vector<float> shuffle_records;                         // read by each task
  std::map<std::size_t, std::vector<HotKeyReport>> hot_keys;  // by task
  std::vector<double> file_operations;                        // of each task, after a write to files
  std::optional<HashLayout> layout;
  std::optional<Division::DroppedKey> dropped_key;  // of the layout, from a projection up to the next aggregate or join
  std::optional<Division> united;  // after a union whose inputs are all partitioned by the same columns
  std::optional<CollectedLists> lists;
  std::vector<HeldInput> held;  // of an aggregate that has not reached its last phase
  double wire_ratio = 0.5;      // compressed over raw, for spills
  double table_partitions = 0;  // as in Division

  std::size_t tasks() const { return work.size(); }
  void resize(std::size_t tasks);
  // Scales `weights` so that they add up to the rows.
  void divide_by(std::vector<double> weights);
  void divide_by_layout();
  // As many as would hold the rows if all held what a typical row's task does.
  double busy_tasks() const;
};

// A stage's prediction, and what later stages need of it.
struct PredictedStage {
  StageFigures figures;
  StageOutput output;
  RowsPtr rows;
  std::shared_ptr<ShuffleBlocks> blocks;
  std::vector<HeldInput> held;
  bool has_lists = false;   // so its rows differ in width from partition to partition
  double load_seconds = 0;  // of a broadcast, on one executor
  double filled_tasks = 0;  // that put out any row
  double cpu_seconds = 0;   // of all its tasks, as modelled

  // Once the query has ended. They gain the size of each partition from `blocks`, which is freed.
  StageFigures take_figures();
};

// What every part of a stage's prediction reads.
struct PredictionInputs {
  const DataModel& data;
  const Conf& conf;
  const Calibration& calibration;
  double cached_bytes = 0;  // across the cluster
  bool writes = false;      // the result goes to files
};

using PredictedStages = std::map<StageId, PredictedStage>;

}  // namespace joinscope
