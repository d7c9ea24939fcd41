#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "model/base/mapped.h"
#include "model/statistics/cardinality/group_sample.h"
#include "model/statistics/cardinality/operators.h"
#include "model/statistics/cardinality/zero_results.h"
#include "model/statistics/estimate/draws.h"

namespace joinscope {
namespace {

// How many times fewer keys a task sees than it would if the table's rows were in random order.
double clustering(const Distribution& keys, double tasks) {
  if (!keys.source || keys.source->statistics->runs.empty()) return 1;
  const Distribution& whole = keys.source->whole;
  const std::vector<Band> bands = all_bands(whole);
  const auto ratio_at = [&](const KeyStatistics::Run& run) {
    return std::min(1.0, run.distinct / distinct_among(bands, run.rows));
  };
  const double rows = whole.rows() / tasks;
  KeyStatistics::Run below{.rows = 1, .distinct = 1};
  std::vector<KeyStatistics::Run> runs = keys.source->statistics->runs;
  runs.push_back({.rows = whole.rows(), .distinct = whole.groups()});
  for (const KeyStatistics::Run& run : runs) {
    if (run.rows >= rows && run.rows > below.rows) {
      // Interpolates between the two measured runs, with both axes logarithmic.
      const double place = std::log(std::max(rows / below.rows, 1.0)) / std::log(run.rows / below.rows);
      // Small departures are noise in the measured runs.
      if (std::min(ratio_at(below), ratio_at(run)) > 0.9) return 1;
      return std::min(1.0,
                      below.distinct * std::pow(run.distinct / below.distinct, place) / distinct_among(bands, rows));
    }
    below = run;
  }
  return 1;
}

// The same for a key that was not profiled, such as a timestamp's date. The sample is in file order, so it shows
// this for keys with few values: its neighbouring rows hold fewer of them than its scattered ones.
double sampled_clustering(const std::vector<Row>& keys, double tasks) {
  const auto parts = static_cast<std::size_t>(std::clamp(tasks, 2.0, 16.0));
  std::set<std::pair<std::size_t, std::size_t>> neighbouring;
  std::set<std::pair<std::size_t, std::size_t>> scattered;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    neighbouring.emplace(i * parts / keys.size(), ValueHash{}(keys[i]));
    scattered.emplace(draw_below(parts, i), ValueHash{}(keys[i]));
  }
  const double ratio = static_cast<double>(neighbouring.size()) / std::max(1.0, static_cast<double>(scattered.size()));
  // A rule of thumb: each further split into `parts` is taken to shrink the keys by the same ratio.
  return ratio > 0.85 ? 1 : std::pow(ratio, std::log(tasks) / std::log(static_cast<double>(parts)));
}

// Keys that other keys decide, as an item's name is by its id, add no groups.
Distribution group_keys(const Relation& input, const std::vector<ExprPtr>& keys) {
  const Distribution& all = input.distribution(keys);
  const std::vector<ExprPtr> deciding = input.facts().dependencies.deciding(keys);
  if (deciding.size() == keys.size()) return all;
  const Distribution& fewer = input.distribution(deciding);
  // Where the two agree, the first is better, since it names its hot keys.
  return fewer.groups() > 0.9 * all.groups() ? all : Distribution{.types = all.types, .tail = all_bands(fewer)};
}

// The share of the tasks that one group can lie in, if its keys follow the table's partitions or a join has emptied
// some.
std::optional<double> share_of_tasks(const Relation& input, const std::vector<ExprPtr>& keys, double partitions) {
  const std::vector<ExprPtr> fixed = input.facts().dependencies.fixed_by_partition(keys);
  const double left = input.facts().partitions_left;
  if (partitions == 0 || (fixed.empty() && left > 0.9)) return std::nullopt;
  return any_of_tries(left / (fixed.empty() ? 1 : std::max(1.0, input.distribution(fixed).groups())), partitions);
}

// A group lies in no more tasks than a value of any of its keys does, which is few for one that is stated as clustered.
double tasks_of_clustered_key(const Relation& input, const std::vector<ExprPtr>& keys, double tasks) {
  double fewest = tasks;
  for (const ExprPtr& key : keys) {
    if (key->kind != ExprKind::column) continue;
    const Distribution& values = input.distribution(std::array{key});
    const double gathered = values.has_stand_ins ? clustering(values, tasks) : 1;
    if (gathered == 1) continue;
    const Distribution& whole = values.source->whole;
    fewest = std::min(fewest, gathered * tasks * any_of_tries(1 / tasks, whole.rows() / std::max(whole.groups(), 1.0)));
  }
  return std::max(fewest, 1.0);
}

// After a shuffle by a dimension's key, a group of its columns lies in no more tasks than it has values of that key.
double tasks_of_group(const Division& division, const std::vector<ExprPtr>& keys) {
  const double tasks = division.tasks_per_key(keys);
  if (!division.dropped_key || keys.empty()) return tasks;
  const auto& [rows, column] = *division.dropped_key;
  const auto& before = static_cast<const Relation&>(*rows);
  const auto is_decided = [&](const ExprPtr& key) {
    return key->kind == ExprKind::column && before.facts().dependencies.decides(column->column, key->column);
  };
  if (column->kind != ExprKind::column || !std::ranges::all_of(keys, is_decided)) return tasks;
  const double values =
      before.distribution(std::array{column}).groups() / std::max(group_keys(before, keys).groups(), 1.0);
  return std::max(tasks * any_of_tries(1 / tasks, values), 1.0);
}

// The groups of some rows, and how they are cut up among the tasks that aggregate them.
struct TaskGroups {
  TaskGroups(const Relation& input, const std::vector<ExprPtr>& keys, double most_tasks, double table_partitions)
      : whole(group_keys(input, keys)), tasks(most_tasks) {
    if (tasks <= 1) return;
    const bool in_file_order = input.facts().in_file_order;
    const auto share = share_of_tasks(input, keys, table_partitions);
    const double clustered =
        in_file_order && (share || !whole.source) ? tasks_of_clustered_key(input, keys, tasks) : tasks;
    if (share || clustered < tasks) {
      tasks = std::max(1.0, std::min(clustered, tasks * share.value_or(1)));
    } else if (in_file_order) {
      gathered = whole.source ? clustering(whole, tasks)
                              : sampled_clustering(RowMapper(keys, input.columns()).all(input.sample()), tasks);
    }
  }

  double parts_of(double rows) const {
    return std::max(std::min(rows, 1.0), gathered * tasks * any_of_tries(1 / tasks, rows));
  }

  Distribution whole;
  double tasks;  // that one group can lie in
  double gathered = 1;
};

// Each grouping set of a ROLLUP has its own keys, and so its own dependencies and partitions.
std::vector<const Relation*> grouped_apart(const Relation& input, const std::vector<ExprPtr>& keys) {
  constexpr std::size_t most_sets = 64;
  const auto is_grouping_id = [&](const ExprPtr& key) {
    std::set<Value> seen;
    return key->kind == ExprKind::column && is_integral(key->type) &&
           std::ranges::all_of(input.projections(), [&](const RelationPtr& part) {
             const Distribution& values = part->distribution(std::array{key});
             return values.tail.empty() && values.hot.size() == 1 && seen.insert(values.hot[0].key[0]).second;
           });
  };
  if (input.projections().empty() || input.projections().size() > most_sets ||
      std::ranges::none_of(keys, is_grouping_id))
    return {&input};
  return mapped(input.projections(), [](const RelationPtr& part) { return part.get(); });
}

class AggregatedRows final : public Relation {
 public:
  AggregatedRows(RelationPtr input, const Plan& node, const Division& division) : input_(std::move(input)) {
    const Aggregate& aggregate = *node.as<Aggregate>();
    calls_ = aggregate.calls;
    for (const NamedExpr& key : aggregate.keys) keys_.push_back(key.expr);
    const std::vector<Row> sampled_keys = RowMapper(keys_, input_->columns()).all(input_->sample());
    Distribution before;
    double tasks = 1;
    for (bool is_first = true; const Relation* part : grouped_apart(*input_, keys_)) {
      const TaskGroups cut(*part, keys_, aggregate.map_side ? tasks_of_group(division, keys_) : 1,
                           division.table_partitions);
      const Distribution sent = reweighted(cut.whole, [&](double rows) { return cut.parts_of(rows); });
      groups_ = is_first ? sent : merged(groups_, sent, HUGE_VAL);
      before = is_first ? cut.whole : merged(before, cut.whole, HUGE_VAL);
      tasks = std::max(tasks, cut.tasks);
      for (const Band& band : all_bands(cut.whole))
        merged_rows_.push_back({.keys = band.keys * cut.parts_of(band.rows_per_key()), .rows = band.rows});
      is_first = false;
    }
    // With no keys there is a row even for no input.
    const double rows = keys_.empty() ? tasks : groups_.rows();
    RelationFacts facts{.columns = node.output, .rows = rows};
    const bool merges = std::ranges::all_of(aggregate.calls, merges_buffers) &&
                        std::abs(keys_in(input_->facts().group_sizes) - before.groups()) < 0.05 * before.groups();
    const std::vector<Band> sizes = merges ? input_->facts().group_sizes : all_bands(before);
    if (aggregate.map_side) facts.group_sizes = sizes;
    // A partial aggregate's rows stay in their task, and so with their table partition.
    facts.dependencies.add(input_->facts().dependencies.projected(keys_, node.output), aggregate.map_side);
    GroupSample groups(*input_, sampled_keys, keys_.empty(), sizes, tasks, merges);
    for (const AggregateCall& call : aggregate.calls)
      groups.add_values(call, input_->count() / std::max(rows, 1.0), facts.unsampled_bytes);
    facts.sample = std::make_shared<const Sample>(std::move(groups).rows());
    set_facts(std::move(facts));
  }

 private:
  double zero_results(ColumnId result) const {
    const auto call = std::ranges::find_if(calls_, [&](const AggregateCall& each) {
      return each.result.id == result || (!each.buffer.empty() && each.buffer[0].id == result);
    });
    if (call == calls_.end() || call->function->args.empty()) return 0;
    const bool merges = merges_buffers(*call);
    const auto chance =
        zero_chance(*call->function, merges ? column_ref(call->buffer[0]) : call->function->args[0], merges, *input_);
    double groups = 0;
    for (const Band& band : merged_rows_) groups += chance ? band.keys * chance->of_group(band.rows_per_key()) : 0;
    return groups;
  }

  Distribution column_distribution(std::span<const ColumnId> ids) const override {
    std::vector<std::size_t> order;
    std::vector<ExprPtr> asked;
    for (const ColumnId id : ids) {
      if (position(id) >= keys_.size()) continue;
      order.push_back(position(id));
      asked.push_back(keys_[position(id)]);
    }
    if (order.size() < ids.size()) {
      Distribution sampled = sampled_distribution(ids);
      if (ids.size() == 1 && !keys_.empty()) return with_zero_results(std::move(sampled), zero_results(ids[0]));
      if (order.size() < keys_.size()) return sampled;
      Distribution one_each{.types = sampled.types, .tail = all_bands(groups_)};
      return ids.size() == 1 ? with_zero_results(std::move(one_each), zero_results(ids[0])) : one_each;
    }
    if (order.size() == keys_.size()) return reordered(groups_, order);

    // Each value of some of the keys has as many groups as the other keys take values among its rows.
    std::vector<ExprPtr> rest;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (!std::ranges::contains(order, i)) rest.push_back(keys_[i]);
    }
    const std::vector<Band> others = all_bands(input_->distribution(rest));
    const Distribution part =
        reweighted(input_->distribution(asked), [&](double rows) { return distinct_among(others, rows); });
    const double present = part.groups();
    const double stretch = std::max(0.0, count() - present) / std::max(part.rows() - present, 1e-9);
    if (part.rows() - present < 1) return thinned(part, count() / std::max(part.rows(), 1e-9));
    return reweighted(part, [&](double rows) { return rows <= 1 ? rows : 1 + (rows - 1) * stretch; });
  }

  RelationPtr input_;
  std::vector<ExprPtr> keys_;
  std::vector<AggregateCall> calls_;
  Distribution groups_;
  std::vector<Band> merged_rows_;  // the input's rows for each of the output's
};

}  // namespace

RelationPtr aggregated_rows(RelationPtr input, const Plan& aggregate, const Division& division) {
  return std::make_shared<AggregatedRows>(std::move(input), aggregate, division);
}

}  // namespace joinscope
