#include "model/prediction/stages/stage_operators.h"

#include <algorithm>
#include <cmath>

#include "model/base/conf/runtime_keys.h"
#include "model/base/encoding/unsafe_row.h"
#include "model/base/workload/task_limit.h"
#include "model/plan/columns.h"
#include "model/plan/traverse.h"
#include "model/prediction/limits/cache.h"
#include "model/prediction/limits/memory.h"
#include "model/prediction/stages/python_memory.h"
#include "model/prediction/stages/sources.h"
#include "model/statistics/estimate/relation.h"

namespace joinscope {
namespace {

// Gives task `to` of `into` the work of task `from` too.
void add_task(TaskFlow& into, std::size_t to, const TaskFlow& flow, std::size_t from) {
  TaskWork& sum = into.work[to];
  const TaskWork& work = flow.work[from];
  sum.cpu_seconds += work.cpu_seconds;
  sum.storage_read_bytes += work.storage_read_bytes;
  sum.shuffle_read_bytes += work.shuffle_read_bytes;
  sum.spill_bytes += work.spill_bytes;
  into.shuffle_records[to] += flow.shuffle_records[from];
  if (const auto hot = flow.hot_keys.find(from); hot != flow.hot_keys.end())
    into.hot_keys[to].append_range(hot->second);
}

// The flow with each new task doing the work of the old one that `source_of` names.
template <class SourceOf>
TaskFlow repeated(const TaskFlow& flow, std::size_t tasks, SourceOf source_of) {
  TaskFlow result{.rows = flow.rows, .load = {.rows = flow.load.rows, .row_bytes = flow.load.row_bytes}};
  result.resize(tasks);
  for (std::size_t task = 0; task < tasks; ++task) {
    add_task(result, task, flow, source_of(task));
    result.load.task_rows.push_back(flow.load.task_rows[source_of(task)]);
  }
  return result;
}

TaskFlow coalesced(const TaskFlow& flow, std::size_t tasks) {
  TaskFlow result{.rows = flow.rows, .wire_ratio = flow.wire_ratio};
  result.resize(tasks);
  std::vector<double> weights(tasks);
  for (std::size_t task = 0; task < flow.tasks(); ++task) {
    add_task(result, task * tasks / flow.tasks(), flow, task);
    weights[task * tasks / flow.tasks()] += flow.load.task_rows[task];
  }
  result.divide_by(std::move(weights));
  return result;
}

// The expression behind each of the node's leading output columns.
std::vector<ExprPtr> output_exprs(const Plan& node) {
  if (const auto* project = node.as<Project>()) return key_exprs(project->columns);
  return node.is<Aggregate>() ? key_exprs(node.as<Aggregate>()->keys) : refs_to(node.output);
}

void carry_layout(TaskFlow& flow, const Plan& node) {
  if (flow.layout) flow.layout->keys = carried_keys(flow.layout->keys, output_exprs(node), node.output);
  if (flow.layout && flow.layout->keys.empty()) flow.layout.reset();
}

std::optional<CollectedLists> lists_of(const Plan& node, const RowsPtr& elements, const Rows& output) {
  const auto* aggregate = node.as<Aggregate>();
  const auto collects = [](const AggregateCall& call) { return call.function->name == "collect_list"; };
  if (aggregate == nullptr || !aggregate->map_side || std::ranges::none_of(aggregate->calls, collects))
    return std::nullopt;
  const double fixed = static_cast<double>(fixed_row_bytes(std::ssize(node.output))) + 32;
  return CollectedLists{
      .elements = elements, .keys = output_exprs(node), .byte_share = std::max(0.0, 1 - fixed / output.row_bytes())};
}

// The rows of one first key lie in one task if the tasks are divided by it, or by ranges of it.
std::optional<double> tie_depth_in_tasks(const TaskFlow& flow, const ExprPtr& first_key, const Plan& sort) {
  const auto* read = sort.input()->as<StageRead>();
  const auto* exchange = read != nullptr ? read->source->as<Exchange>() : nullptr;
  const bool stay_together =
      (exchange != nullptr && exchange->scheme == PartitionScheme::range) ||
      (flow.layout && flow.layout->keys.size() == 1 && same_expr(*flow.layout->keys[0], *first_key));
  return flow.rows->tie_depth(first_key).transform(
      [&](double depth) { return stay_together ? depth : std::max(0.0, depth - std::log2(flow.busy_tasks())); });
}

// What storage memory cannot hold is written to local disk, as under MEMORY_AND_DISK.
void evict(TaskFlow& flow, const Plan& fill, const PredictionInputs& inputs) {
  const double row_bytes = cached_row_bytes(fill.output, flow.load.row_bytes);
  const double evicted = row_bytes * evicted_share(flow.load.rows * row_bytes, inputs.cached_bytes, inputs.conf);
  Meter(flow.work, inputs.calibration.seconds_per, inputs.data.cpu_factor(fill))
      .add_per_row(Feature::spill_byte, flow.load, evicted);
  for (std::size_t task = 0; task < flow.tasks(); ++task)
    flow.work[task].spill_bytes += static_cast<float>(flow.load.task_rows[task] * evicted);
}

double most_task_rows(const TaskFlow& flow) { return flow.tasks() == 0 ? 0 : std::ranges::max(flow.load.task_rows); }

}  // namespace

StageWalk::StageWalk(const PredictionInputs& inputs, PredictedStages& earlier, StageFigures& figures, StageWork& work)
    : inputs_(inputs), cluster_(cluster_of(inputs.conf)), earlier_(earlier), figures_(figures), work_(work) {}

TaskFlow StageWalk::flow_of(const Plan& node, const Plan* reader) {
  const auto over_one_input = [&] {
    if (node.as<Project>() != nullptr) narrowed_ = narrowed_scan(node);
    TaskFlow input = flow_of(*node.input(), &node);
    check_groups(node, reader, input);
    return unary(node, std::move(input));
  };
  return node.match<TaskFlow>(
      [&](const AnyOf<Leaves> auto&) { return leaf(node); }, [&](const Union&) { return united(node); },
      [&](const Join&) {
        TaskFlow left = flow_of(*node.input(Side::left));
        return joined(node, std::move(left), flow_of(*node.input(Side::right)));
      },
      [&](const Opaque&) {
        return node.inputs.empty() ? leaf(node) : node.inputs.size() > 1 ? united(node) : over_one_input();
      },
      [&](const AnyOf<RowFilters, Repartitions, Project, Aggregate, Sort, Window, Generate, Expand, EvalPython,
                      Sinks> auto&) { return over_one_input(); });
}

void StageWalk::check_groups(const Plan& node, const Plan* reader, TaskFlow& input) {
  const GroupTasks tasks{.tasks = static_cast<double>(input.tasks()),
                         .running = static_cast<double>(running_tasks(input)),
                         .input_bytes = input.load.rows * input.load.row_bytes};
  check_python_memory(node, input, tasks.running, inputs_.conf, figures_.limits);
  if (node.as<Window>() != nullptr) figures_.limits.append_range(window_limits(node, input.rows, tasks, cluster_));
  if (node.as<Expand>() != nullptr && reader != nullptr && reader->as<Aggregate>() != nullptr)
    input.held.append_range(held_inputs(*reader, input.rows, inputs_.data));
  const auto* aggregate = node.as<Aggregate>();
  if (aggregate == nullptr) return;
  if (node.input()->as<Expand>() == nullptr) input.held.append_range(held_inputs(node, input.rows, inputs_.data));
  const auto finishes = [](const AggregateCall& call) {
    return call.mode == AggregateMode::final || call.mode == AggregateMode::complete;
  };
  if (std::ranges::any_of(aggregate->calls, finishes))
    figures_.limits.append_range(aggregate_limits(node, reader, std::exchange(input.held, {}), tasks, cluster_));
}

RowsPtr StageWalk::derive(const Plan& node, std::vector<RowsPtr> inputs, const Division& division) const {
  for (const ExprPtr& subquery : subqueries(node)) {
    if (const auto* read = subquery->subquery->as<StageRead>()) inputs.push_back(earlier_.at(read->stage).rows);
  }
  return inputs_.data.derive(node, inputs, division);
}

void StageWalk::charge(const Plan& node, TaskFlow& flow, std::span<const NodeLoad* const> inputs) {
  Meter meter(flow.work, inputs_.calibration, inputs_.data.cpu_factor(node));
  flow.load.copies = copies_in_output(node, flow.load.rows, inputs);
  charge_operator(node, flow.load, inputs, inputs_.conf, meter);
  figures_.nodes[&node] = {.rows = flow.load.rows, .bytes = RowBytes::of(flow.load.rows * flow.load.row_bytes)};
}

int StageWalk::running_tasks(const TaskFlow& flow) const {
  // Dynamic allocation asks only for as many executors as the tasks fill.
  const double executors = cluster_.dynamic ? 1 : std::max(cluster_.executors, 1);
  return static_cast<int>(std::min<double>(cluster_.slots, std::ceil(static_cast<double>(flow.tasks()) / executors)));
}

void StageWalk::spill(TaskFlow& flow, double overhead, const Plan& node) {
  constexpr double record_header = 12;
  double stored = cache_on_executor(inputs_.conf, inputs_.cached_bytes);
  for (const auto& [id, stage] : earlier_)
    stored += stage.figures.broadcast ? stage.figures.broadcast->on_executor.real() : 0;
  const double memory = task_memory(inputs_.conf, running_tasks(flow), stored);
  Meter(flow.work, inputs_.calibration.seconds_per, inputs_.data.cpu_factor(node))
      .add(Feature::spill_byte, [&](std::size_t task) {
        const double needed = flow.load.bytes_of(task) + flow.load.task_rows[task] * overhead;
        if (needed <= memory) return 0.0;
        // Every run but the last goes to disk, and the last is half full on average.
        const double spilled =
            (flow.load.bytes_of(task) + flow.load.task_rows[task] * record_header) * (1 - memory / needed / 2);
        flow.work[task].spill_bytes += static_cast<float>(spilled * flow.wire_ratio);
        return spilled;
      });
}

TaskFlow StageWalk::leaf(const Plan& node) {
  TaskFlow flow;
  if (const auto* read = node.as<StageRead>()) {
    const PredictedStage& source = earlier_.at(read->stage);
    flow = read_flow(node, inputs_.data.derive(node, std::array{source.rows}, {}), source);
    work_.local_read = work_.local_read || read->local;
    if (source.figures.broadcast && !read->reused && !cluster_.local) {
      work_.broadcasts.push_back(source.figures.broadcast->pieces.real());
      work_.broadcast_load_seconds += source.load_seconds;
    }
  } else if (node.as<Scan>() != nullptr) {
    flow = scan_flow(node, derive(node, {}), inputs_.data.derive(node, {}, {})->count(), inputs_.conf);
    if (narrowed_ && narrowed_->scan == &node) read_only_fields(flow, *narrowed_);
  } else {
    flow.rows = derive(node, {});
    flow.resize(
        static_cast<std::size_t>(std::min<double>(std::ceil(flow.rows->count()), cluster_.default_parallelism)));
    flow.divide_by(std::vector(flow.tasks(), 1.0));
  }
  charge(node, flow, {});
  return flow;
}

TaskFlow StageWalk::unary(const Plan& node, TaskFlow flow) {
  if (const auto* coalesce = node.as<Coalesce>())
    flow = coalesced(flow, std::min<std::size_t>(flow.tasks(), coalesce->partitions));
  const auto* aggregate = node.as<Aggregate>();
  // An aggregate with no keys answers even when there is nothing to read.
  if (aggregate != nullptr && aggregate->keys.empty() && flow.tasks() == 0) flow = coalesced(flow, 1);
  const bool is_split =
      flow.layout && std::ranges::any_of(flow.layout->cuts, [](const HashLayout::Cut& cut) { return cut.part < 1; });
  Division division = std::exchange(flow.united, {}).value_or(Division{});
  division.tasks = flow.busy_tasks();
  division.all_tasks = static_cast<double>(flow.tasks());
  division.filled_tasks =
      static_cast<double>(std::ranges::count_if(flow.load.task_rows, [](double rows) { return rows >= 0.5; }));
  division.table_partitions = flow.table_partitions;
  if (flow.layout && !is_split) division.partitioned_by = flow.layout->keys;
  if (aggregate != nullptr) division.dropped_key = std::exchange(flow.dropped_key, {});
  const RowsPtr before = std::exchange(flow.rows, derive(node, {flow.rows}, division));
  const NodeLoad input = std::move(flow.load);
  carry_layout(flow, node);
  if (node.is<Project>() && !flow.layout && division.partitioned_by.size() == 1)
    flow.dropped_key = {before, division.partitioned_by.front()};
  if (flow.layout && flow.rows->count() != before->count() && node.as<Limit>() == nullptr) {
    flow.divide_by_layout();
  } else if (aggregate != nullptr || node.as<Limit>() != nullptr) {
    // A rule of thumb: a task's output grows as its input to the power `kept`, the share of all rows that is kept.
    // So it is the same in every task if few are kept, and in proportion to the input if all are.
    const double typical = flow.rows->count() / division.tasks;
    const double kept = flow.rows->count() / std::max(before->count(), 1e-9);
    std::vector<double> weights = input.task_rows;
    for (double& rows : weights)
      rows = std::min(rows, typical * std::pow(rows * division.tasks / std::max(before->count(), 1e-9), kept));
    flow.divide_by(std::move(weights));
  } else {
    flow.divide_by(input.task_rows);
  }
  flow.lists = lists_of(node, before, *flow.rows);
  if (const auto* sort = node.as<Sort>(); sort != nullptr && sort->keys.size() > 1)
    flow.load.tie_depth = tie_depth_in_tasks(flow, sort->keys[0].expr, node);
  charge(node, flow, std::array{&input});

  constexpr double sort_overhead = 4 + 32;       // a length, and a pointer and a prefix with room to sort them
  constexpr double hash_map_overhead = 24 + 32;  // a record's header, and two slots
  if (node.as<Sort>() != nullptr) spill(flow, sort_overhead, node);
  if (aggregate != nullptr) spill(flow, hash_map_overhead, node);
  if (node.is<CacheFill>()) evict(flow, node, inputs_);
  return flow;
}

TaskFlow StageWalk::united(const Plan& node) {
  TaskFlow flow;
  std::vector<RowsPtr> parts;
  std::vector<double> weights;
  const bool zipped = node.as<Union>() != nullptr && node.as<Union>()->tasks == UnionTasks::zipped;
  flow.united = {.copies = zipped ? 1 : static_cast<double>(node.inputs.size())};
  for (const PlanPtr& input : node.inputs) {
    const TaskFlow part = flow_of(*input);
    const bool is_keyed = part.layout && node.as<Union>() != nullptr;
    const std::vector<ExprPtr> keys =
        is_keyed ? carried_keys(part.layout->keys, refs_to(input->output), node.output) : std::vector<ExprPtr>{};
    std::vector<ExprPtr>& shared = flow.united->partitioned_by;
    shared = parts.empty() || identity_of(shared) == identity_of(keys) ? keys : std::vector<ExprPtr>{};
    const bool is_partitioned = part.table_partitions > 0 && !zipped && (parts.empty() || flow.table_partitions > 0);
    flow.table_partitions = is_partitioned ? std::max(flow.table_partitions, part.table_partitions) : 0;
    parts.push_back(part.rows);
    const std::size_t first = zipped ? 0 : weights.size();
    weights.resize(std::max(weights.size(), first + part.tasks()));
    flow.resize(weights.size());
    for (std::size_t task = 0; task < part.tasks(); ++task) {
      add_task(flow, first + task, part, task);
      weights[first + task] += part.load.task_rows[task];
    }
  }
  flow.rows = derive(node, std::move(parts));
  flow.divide_by(std::move(weights));
  charge(node, flow, {});
  return flow;
}

TaskFlow StageWalk::joined(const Plan& node, TaskFlow left, TaskFlow right) {
  const Join& join = *node.as<Join>();
  const RowsPtr rows = derive(node, {left.rows, right.rows});
  check_join_memory(node, left, right, *rows);
  const bool is_broadcast = broadcasts_a_side(join.strategy());
  if (join.strategy() == JoinStrategy::cartesian) {
    const std::size_t columns = right.tasks();
    const std::size_t tasks = left.tasks() * columns;
    check_task_count(static_cast<double>(tasks), "the Cartesian product of " + source_label(node),
                     "add an equality to the join's condition");
    left = repeated(left, tasks, [&](std::size_t task) { return task / columns; });
    right = repeated(right, tasks, [&](std::size_t task) { return task % columns; });
  } else if (!is_broadcast) {
    // A side with no files has no tasks of its own.
    for (TaskFlow* side : {&left, &right}) {
      side->resize(std::max(left.tasks(), right.tasks()));
      side->load.task_rows.resize(side->tasks());
    }
  }
  const bool right_leads = is_broadcast ? join.build() == Side::left : join.type == JoinType::right_outer;
  const std::array loads{std::move(left.load), std::move(right.load)};
  TaskFlow flow = std::move(right_leads ? right : left);
  TaskFlow& follower = right_leads ? left : right;
  std::vector<double> weights = loads[right_leads ? 1 : 0].task_rows;
  for (std::size_t task = 0; task < follower.tasks() && !is_broadcast; ++task) {
    add_task(flow, task, follower, task);
    if (flow.layout && follower.layout) flow.layout->cuts[task].part *= follower.layout->cuts[task].part;
    const double other_rows = loads[right_leads ? 0 : 1].task_rows[task];
    weights[task] =
        join.strategy() == JoinStrategy::cartesian ? weights[task] * other_rows : weights[task] + other_rows;
  }
  follower = {};  // a million tasks are worth freeing before more are made
  flow.rows = rows;
  flow.dropped_key.reset();
  if (join.type == JoinType::full_outer) flow.layout.reset();
  carry_layout(flow, node);
  if (flow.layout) {
    weights = std::vector<double>();
    flow.divide_by_layout();
    if (!is_broadcast) note_hot_output(node, flow);
  } else {
    flow.divide_by(std::move(weights));
  }
  charge(node, flow, std::array{&loads[0], &loads[1]});
  return flow;
}

void StageWalk::check_join_memory(const Plan& node, TaskFlow& left, TaskFlow& right, const Rows& output) {
  const Join& join = *node.as<Join>();
  const Side held = join.build().value_or(join.type == JoinType::right_outer ? Side::left : Side::right);
  TaskFlow& side = held == Side::left ? left : right;
  const std::vector<ExprPtr>& keys = join.keys(held);
  if (join.strategy() == JoinStrategy::shuffled_hash) {
    const std::string label = source_label(*node.input(held));
    const KeySummary summary = side.rows->summary(keys);
    const double rows = most_task_rows(side);
    const BuildSide task{.rows = rows,
                         .stored_rows = rows,
                         .distinct_keys = std::min(rows, summary.distinct / side.busy_tasks()),
                         .mean_row_bytes = side.load.row_bytes,
                         .mean_key_bytes = summary.mean_bytes};
    figures_.limits.push_back(
        hash_build_limit(keys, task, running_tasks(side), label, inputs_.conf, inputs_.cached_bytes));
  }
  const bool needs_one_match =
      !join.condition &&
      (join.type == JoinType::left_semi || join.type == JoinType::left_anti || join.type == JoinType::existence);
  if (join.strategy() != JoinStrategy::sort_merge || needs_one_match) return;
  check_merge_buffer(node, held, side, output);
  if (join.type == JoinType::full_outer) check_merge_buffer(node, Side::left, left, output);
}

// Spark: SortMergeJoinScanner. It copies the rows of a key that matches to the heap, where they cannot spill. Past a
// threshold they move to a sorter, which can. A full outer join keeps those of both sides, and has no threshold.
void StageWalk::check_merge_buffer(const Plan& node, Side held, TaskFlow& side, const Rows& output) {
  constexpr double row_object = 64;
  const Join& join = *node.as<Join>();
  const double limit = usable_heap(cluster_.executor_heap);
  const double row_bytes = side.load.row_bytes + row_object;
  const double threshold =
      join.type == JoinType::full_outer ? HUGE_VAL : static_cast<double>(inputs_.conf[keys::merge_buffer_rows]);
  const auto matters = [&](double count) { return count * row_bytes >= 0.05 * limit; };
  double rows = std::min(most_task_rows(side), output.candidates());
  if (!matters(rows) && rows <= threshold) return;
  rows = std::min(rows, side.rows->summary(join.keys(held)).heaviest_share * side.load.rows);
  if (output.candidates() == output.count())
    rows = std::min(rows, output.summary(join.left_keys).heaviest_share * output.count());
  const bool spills = rows > static_cast<double>(inputs_.conf[keys::merge_spill_rows]) ||
                      rows * side.load.row_bytes > task_memory(inputs_.conf, running_tasks(side), 0);
  if (rows > std::max(threshold, 0.0) && spills) {
    const auto task = std::ranges::max_element(side.load.task_rows) - side.load.task_rows.begin();
    const double bytes = rows * side.load.row_bytes;
    side.work[task].spill_bytes += static_cast<float>(bytes * side.wire_ratio);
    side.work[task].cpu_seconds += static_cast<float>(bytes * inputs_.calibration.seconds_per[Feature::spill_byte]);
  }
  rows = std::min(rows, threshold);
  if (!matters(rows)) return;
  figures_.limits.push_back({.name = "rows of one key",
                             .setting = cluster_.executor_heap_key(),
                             .subject = "sort-merge join buffering " + source_label(*node.input(held)),
                             .consumer = Consumer::merge_buffer,
                             .used = rows * row_bytes,
                             .limit = limit,
                             .breach = Outcome::executor_oom});
}

void StageWalk::note_hot_output(const Plan& node, const TaskFlow& output) {
  const Spread spread = output.rows->spread(output.layout->keys, output.layout->partitions);
  for_each_node(node, [&](const Plan& below) {
    const auto* read = below.as<StageRead>();
    if (read == nullptr || !earlier_.at(read->stage).figures.shuffle) return;
    for (HotKeyReport& hot : earlier_.at(read->stage).figures.shuffle->hot_keys) {
      const auto placed = std::ranges::find(spread.hot, hot.id, &PlacedKey::id);
      if (placed != spread.hot.end() && !hot.output_rows) hot.output_rows = placed->share * output.load.rows;
    }
  });
}

}  // namespace joinscope
