#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "model/cardinality/operators.h"
#include "model/estimate/draws.h"
#include "model/plan/aggregate_buffers.h"
#include "model/shuffle/unsafe_row.h"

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

class AggregatedRows final : public Relation {
 public:
  AggregatedRows(RelationPtr input, const Plan& node, const Division& division) : input_(std::move(input)) {
    const Aggregate& aggregate = *node.as<Aggregate>();
    for (const NamedExpr& key : aggregate.keys) keys_.push_back(key.expr);
    const Distribution& before = input_->distribution(keys_);
    const double tasks = aggregate.map_side ? division.tasks_per_key(keys_) : 1;
    const double gathered = tasks > 1 && input_->facts().in_file_order ? clustering(before, tasks) : 1;
    groups_ = reweighted(before, [&](double rows) {
      return std::max(std::min(rows, 1.0), gathered * tasks * any_of_tries(1 / tasks, rows));
    });
    // With no keys there is a row even for no input.
    const double rows = keys_.empty() ? tasks : groups_.rows();
    set_facts(
        {.columns = node.output,
         .rows = rows,
         .sample = std::make_shared<const std::vector<Row>>(sampled_groups(aggregate, all_bands(before), tasks))});
  }

 private:
  std::vector<Row> sampled_groups(const Aggregate& aggregate, const std::vector<Band>& sizes, double tasks) const {
    const std::vector<Row>& rows = input_->sample();
    std::vector<Row> result;
    std::unordered_set<Row, ValueHash> seen;
    const RowMapper key_of(keys_, input_->columns());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (Row key = key_of(rows[i], i); seen.insert(key).second) result.push_back(std::move(key));
    }
    if (keys_.empty()) result.resize(1);
    // Each sampled group gets the size of a group picked at random.
    std::vector<double> group_rows;
    for (std::size_t i = 0; i < result.size(); ++i) {
      double left = keys_in(sizes) * uniform_draw(i, 3);
      const auto band =
          std::ranges::find_if(sizes, [&](const Band& candidate) { return (left -= candidate.keys) <= 0; });
      const double whole = band == sizes.end() ? 1 : band->rows_per_key();
      group_rows.push_back(
          std::max(1.0, std::floor(whole / (tasks * any_of_tries(1 / tasks, whole)) + uniform_draw(i, 4))));
    }
    const double mean_rows = input_->count() / std::max(groups_.rows(), 1.0);
    for (const AggregateCall& call : aggregate.calls) append_values(result, call, group_rows, mean_rows);
    return result;
  }

  void append_values(std::vector<Row>& groups, const AggregateCall& call, const std::vector<double>& group_rows,
                     double mean_rows) const {
    const bool merges = call.mode == AggregateMode::partial_merge || call.mode == AggregateMode::final;
    const bool is_partial = call.mode == AggregateMode::partial || call.mode == AggregateMode::partial_merge;
    const std::vector<Column> outputs = is_partial ? call.buffer : std::vector{call.result};
    const std::vector<Row> inputs =
        RowMapper(merges ? refs_to(call.buffer) : call.function->args, input_->columns()).all(input_->sample());
    const std::string& name = call.function->name;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        const DataType& type = outputs[k].type;
        if (inputs.empty() || inputs[0].empty()) {
          groups[i].emplace_back();
          continue;
        }
        const std::size_t from = std::min(k, inputs[0].size() - 1);
        const DataType& from_type = merges ? call.buffer[from].type : call.function->args[from]->type;
        const Value& one = inputs[draw_below(inputs.size(), i, 5)][from];
        if (has_object_buffer(*call.function)) {
          groups[i].push_back(collected(type, one, from_type, merges, name.starts_with("collect") ? mean_rows : 1, i));
        } else if (!merges && (name.starts_with("count") || (name == "avg" && k == 1))) {
          groups[i].push_back(from_number(group_rows[i], type));
        } else if (is_numeric(type) && (name == "sum" || name.starts_with("count") || (name == "avg" && is_partial))) {
          groups[i].push_back(summed(inputs, from, from_type, type, group_rows[i], i));
        } else if (name == "avg" && merges) {
          const Row& buffer = inputs[draw_below(inputs.size(), i, 5)];
          groups[i].push_back(from_number(as_number(buffer[0], from_type).value_or(0) /
                                              std::max(1.0, as_number(buffer[1], call.buffer[1].type).value_or(1)),
                                          type));
        } else if (const auto number = as_number(one, from_type); number && type != from_type && is_numeric(type)) {
          groups[i].push_back(from_number(*number, type));
        } else {
          groups[i].push_back(type == from_type ? one : invented_value(type, i));
        }
      }
    }
  }

  static Value summed(const std::vector<Row>& inputs, std::size_t from, const DataType& from_type, const DataType& type,
                      double rows, std::size_t group) {
    constexpr double most_terms = 16;
    const auto terms = static_cast<std::size_t>(std::min(rows, most_terms));
    double sum = 0;
    for (std::size_t term = 0; term < terms; ++term)
      sum += as_number(inputs[draw_below(inputs.size(), group, term + 6)][from], from_type).value_or(0);
    return from_number(sum * rows / static_cast<double>(terms), type);
  }

  // A list holds every row of its group. All get the mean length, so that the total is right however skewed they are.
  static Value collected(const DataType& type, const Value& one, const DataType& from_type, bool merges, double rows,
                         std::size_t group) {
    constexpr double longest = 64 * kib;
    const auto part = static_cast<double>(variable_bytes(one, from_type));
    return invented_value(type, group, std::min(longest, merges ? part * rows : 32 + (8 + part) * rows));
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
      if (order.size() < keys_.size()) return sampled;
      return {.types = sampled.types, .tail = all_bands(groups_)};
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
  Distribution groups_;
};

}  // namespace

RelationPtr aggregated_rows(RelationPtr input, const Plan& aggregate, const Division& division) {
  return std::make_shared<AggregatedRows>(std::move(input), aggregate, division);
}

}  // namespace joinscope
