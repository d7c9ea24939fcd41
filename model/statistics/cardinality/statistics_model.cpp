#include "model/statistics/cardinality/statistics_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/base/mapped.h"
#include "model/plan/columns.h"
#include "model/plan/traverse.h"
#include "model/statistics/cardinality/guessed_rows.h"
#include "model/statistics/cardinality/operators.h"
#include "model/statistics/measured/measured_rows.h"

namespace joinscope {
namespace {

bool is_in_subquery(const ExprPtr& condition) { return condition->kind == ExprKind::in_subquery; }

RelationPtr after_conditions(RelationPtr rows, const Plan& node, std::vector<ExprPtr> conditions,
                             std::span<const RelationPtr> sources, const Statistics& statistics, Guessing& guessing) {
  std::erase_if(conditions, is_in_subquery);
  rows = filtered_rows(std::move(rows), conditions, guessing);
  const std::vector<ExprPtr> filters = subqueries(node);
  for (std::size_t i = 0; i < filters.size() && i < sources.size(); ++i) {
    if (!is_in_subquery(filters[i])) continue;
    const Plan& source = *filters[i]->subquery->as<StageRead>()->source;
    const auto* broadcast = source.as<BroadcastExchange>();
    const ExprPtr values = broadcast != nullptr ? broadcast->keys.at(filters[i]->use.broadcast_key)
                                                : column_ref(sources[i]->columns()[filters[i]->use.column]);
    rows = pruned_rows(rows, filters[i]->args[0], sources[i], values, statistics.overlaps);
  }
  return rows;
}

RelationPtr relation_of(const Plan& node, std::span<const RelationPtr> inputs, const Division& division,
                        const Statistics& statistics, const TableStatistics* widened, ScanSamples& samples,
                        Guessing& guessing) {
  return node.match<RelationPtr>(
      [&](const Scan& scan) {
        return after_conditions(
            table_rows(node, widened != nullptr ? *widened : statistics.tables.at(scan.table->name), samples), node,
            scan.partition_filters, inputs, statistics, guessing);
      },
      [&](const LocalRows& local) { return listed_rows(node.output, local.rows); },
      [&](const Filter& filter) {
        return after_conditions(inputs[0], node, conjuncts(filter.condition), inputs.subspan(1), statistics, guessing);
      },
      [&](const Project& project) { return projected_rows(inputs[0], key_exprs(project.columns), node.output); },
      [&](const Join& join) { return joined_rows(inputs[0], inputs[1], join, node.output, statistics.overlaps); },
      [&](const Aggregate&) { return aggregated_rows(inputs[0], node, division); },
      [&](const Limit& limit) {
        return limited_rows(inputs[0], std::min(static_cast<double>(limit.rows) * division.tasks,
                                                inputs[0]->count() - static_cast<double>(limit.offset)));
      },
      [&](const Union&) { return united_rows({inputs.begin(), inputs.end()}, node.output); },
      [&](const Window&) { return windowed_rows(inputs[0], node, division); },
      [&](const Generate&) { return generated_rows(inputs[0], node); },
      [&](const Expand& expand) { return expanded_rows(inputs[0], expand, node.output); },
      [&](const StageRead& read) {
        return read.source->as<Exchange>() != nullptr
                   ? shuffled_rows(inputs[0], node.output)
                   : projected_rows(inputs[0], refs_to(inputs[0]->columns()), node.output);
      },
      [&](const EvalPython& python) {
        std::vector<ExprPtr> values = mapped(node.input()->output, column_ref);
        values.append_range(key_exprs(python.calls));
        return projected_rows(inputs[0], values, node.output);
      },
      [&](const AnyOf<Repartitions, Sort, Sinks, Opaque> auto&) { return inputs[0]; });
}

bool is_map_side(const Plan& node) {
  return (node.as<Aggregate>() != nullptr && node.as<Aggregate>()->map_side) ||
         (node.as<Window>() != nullptr && node.as<Window>()->map_side);
}

// All that the node's rows depend on. A join's strategy and a read's slices are left out, since they change no row.
std::string derivation_key(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) {
  std::string key =
      fmt::format("{} {} {}", node.op.index(), identity_of(refs_to(node.output)), identity_of(expressions(node)));
  for (const RowsPtr& input : inputs) key += fmt::format(" {}", fmt::ptr(input.get()));
  key += node.match<std::string>(
      [](const Scan& scan) { return fmt::format(" {} {}", scan.table->name, scan.buckets); },
      [](const Join& join) { return fmt::format(" {} {} {}", to_string(join.type), join.null_aware, join.single); },
      [](const LocalRows& local) { return fmt::format(" {}", local.rows.size()); },
      [](const StageRead& read) { return fmt::format(" {}", read.source->op.index()); },
      [&](const Limit& limit) {
        return fmt::format(" {} {} {} {}", limit.rows, limit.offset, division.tasks, division.all_tasks);
      },
      [](const Exchange& exchange) { return fmt::format(" {}", std::to_underlying(exchange.scheme)); },
      [](const AnyOf<Coalesce, BroadcastExchange, Filter, Project, Aggregate, Sort, Union, Window, Generate, Expand,
                     EvalPython, Sinks, Opaque> auto&) { return ""; });
  if (is_map_side(node))
    key += fmt::format(" {} {} {} {} {}", division.tasks, division.all_tasks, division.copies,
                       division.table_partitions, identity_of(division.partitioned_by));
  if (const auto& dropped = division.dropped_key)
    key += fmt::format(" {} {}", fmt::ptr(dropped->rows.get()), identity_of(std::array{dropped->column}));
  return key;
}

// A profile with no measurements of its own still must not take an estimate of no rows for a fact.
const Measurements* measurements_in(const Statistics& statistics) {
  static const Measurements none;
  if (statistics.measurements) return statistics.measurements.get();
  const auto is_profiled = [](const auto& table) { return table.second.measured; };
  return !statistics.tables.empty() && std::ranges::all_of(statistics.tables, is_profiled) ? &none : nullptr;
}

}  // namespace

StatisticsModel::StatisticsModel(std::shared_ptr<const Statistics> statistics, bool ansi,
                                 std::optional<std::string> bad_end)
    : statistics_(std::move(statistics)),
      ansi_(ansi),
      bad_end_(std::move(bad_end)),
      measurements_(measurements_in(*statistics_)) {
  if (statistics_->measurements && statistics_->unscaled)
    unscaled_.reset(new StatisticsModel(statistics_->unscaled, ansi_, std::nullopt));
}

RowsPtr StatisticsModel::with_measurements(const NodeEstimate& estimate, const Division& division,
                                           Guessing& guessing) const {
  std::shared_ptr<const MeasuredRows> unscaled;
  if (unscaled_) {
    const std::vector<RowsPtr> inputs = mapped(estimate.inputs, [](const RelationPtr& input) -> RowsPtr {
      return dynamic_cast<const MeasuredRows&>(*input).unscaled();
    });
    unscaled = std::static_pointer_cast<const MeasuredRows>(unscaled_->derive(estimate.node, inputs, division));
  }
  auto rows = std::make_shared<const MeasuredRows>(estimate, *measurements_, std::move(unscaled));
  if (rows->is_counted()) std::erase_if(guessing.made, std::not_fn(&GuessedFigure::is_width));
  return rows;
}

RowsPtr StatisticsModel::derive(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) const {
  return derivation(node, inputs, division).rows;
}

const StatisticsModel::Derivation& StatisticsModel::derivation(const Plan& node, std::span<const RowsPtr> inputs,
                                                               const Division& division) const {
  // Rounded, so that what-ifs with nearly the same tasks share their rows.
  Division rounded = division;
  if (!statistics_->measurements) rounded.all_tasks = 0;
  if (is_map_side(node)) {
    for (double* figure : {&rounded.tasks, &rounded.table_partitions})
      *figure = std::stod(fmt::format("{:.3g}", *figure));
  }
  const std::string key = derivation_key(node, inputs, rounded);
  std::unique_lock lock(mutex_);
  if (const auto found = derived_.find(key); found != derived_.end()) return found->second;
  lock.unlock();
  std::vector<RelationPtr> relations;
  for (const RowsPtr& input : inputs) relations.push_back(std::static_pointer_cast<const Relation>(input));
  Guessing guessing{.at_bad_end = bad_end_};
  Derivation made;
  if (const auto* scan = node.as<Scan>())
    made.widened = guess_lengths(node, statistics_->tables.at(scan->table->name), guessing);
  const RelationPtr rows =
      with_possible_row(relation_of(node, relations, rounded, *statistics_, made.widened.get(), samples_, guessing),
                        node, relations, *statistics_, guessing);
  const auto rows_in_tasks = [&](double tasks) {
    Division other = rounded;
    other.tasks = tasks;
    other.table_partitions *= rounded.tasks / other.tasks;
    return aggregated_rows(relations[0], node, other)->count();
  };
  made.rows = measurements_ == nullptr
                  ? rows
                  : with_measurements({node, relations, rows, rounded.all_tasks, rows_in_tasks}, rounded, guessing);
  made.guesses = std::move(guessing.made);
  if (!bad_end_) made.error = data_error(node, relations, static_cast<const Relation&>(*made.rows), ansi_);
  lock.lock();
  return derived_.try_emplace(key, std::move(made)).first->second;
}

const StatisticsModel& StatisticsModel::at_bad_end(const std::string& subject) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<const StatisticsModel>& model = bad_ends_[subject];
  if (!model) model.reset(new StatisticsModel(statistics_, ansi_, subject));
  return *model;
}

}  // namespace joinscope
