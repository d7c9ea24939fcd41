#include "model/statistics/estimate/relation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/base/encoding/unsafe_row.h"
#include "model/base/remembered.h"
#include "model/plan/expr/evaluate.h"
#include "model/statistics/estimate/block_sample.h"
#include "model/statistics/estimate/derived_keys.h"
#include "model/statistics/estimate/placement.h"
#include "model/statistics/estimate/stand_ins.h"

namespace joinscope {
namespace {

const Value& value_in(const Row& row, std::size_t at) { return row[at]; }
const Value& value_in(const RowView& row, std::size_t at) { return *row[at]; }

template <class AnyRow>
double mean_row_bytes(const std::vector<AnyRow>& rows, std::span<const DataType> types) {
  double variable = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!has_variable_part(types[i]) && types[i].kind != TypeKind::unknown) continue;
    for (const AnyRow& row : rows) variable += static_cast<double>(variable_bytes(value_in(row, i), types[i]));
  }
  return static_cast<double>(fixed_row_bytes(std::ssize(types))) +
         variable / std::max(1.0, static_cast<double>(rows.size()));
}

double value_range(const Distribution& distribution) {
  std::vector<Value> values = distribution.tail.empty() ? std::vector<Value>{} : distribution.quantiles;
  if (!distribution.tail.empty() && values.empty()) return HUGE_VAL;
  for (const HeavyKey& hot : distribution.hot) values.push_back(hot.key[0]);
  if (values.empty()) return 0;
  const auto [least, greatest] = std::ranges::minmax(values);
  return static_cast<double>(greatest.integer()) - static_cast<double>(least.integer());
}

}  // namespace

void Relation::set_facts(RelationFacts facts) {
  constexpr double most_rows = 1e60;  // a chain of cross joins must stay finite
  facts_ = std::move(facts);
  facts_.rows = std::clamp(facts_.rows, 0.0, most_rows);
  row_bytes_ = sampled_row_bytes_ = mean_row_bytes(sample(), types_of(columns()));
  for (const auto& [column, bytes] : facts_.unsampled_bytes)
    row_bytes_ += position(column) < columns().size() ? bytes : 0;
}

std::size_t Relation::position(ColumnId column) const {
  return std::ranges::find(columns(), column, &Column::id) - columns().begin();
}

bool Relation::provides(const Expr& expr) const {
  return std::ranges::all_of(references(expr), [&](ColumnId column) { return position(column) < columns().size(); });
}

const Distribution& Relation::distribution(std::span<const ExprPtr> keys) const {
  const std::string identity = identity_of(keys);
  return *remembered(distributions_, mutex_, identity, [&] {
    const Distribution* inherited = inherited_distribution(keys);
    return inherited != nullptr
               ? inherited
               : &remembered(own_distributions_, mutex_, identity, [&] { return key_distribution(keys); });
  });
}

const Distribution& Relation::distribution_of(std::span<const ColumnId> columns) const {
  std::vector<ExprPtr> keys;
  for (const ColumnId column : columns) keys.push_back(column_ref(facts_.columns.at(position(column))));
  return distribution(keys);
}

Distribution Relation::key_distribution(std::span<const ExprPtr> keys) const {
  if (keys.empty()) return canonical({.hot = {{.rows = count()}}});
  const std::vector<ColumnId> read = columns_read(keys);
  const bool is_plain = read.size() == keys.size() &&
                        std::ranges::all_of(keys, [](const ExprPtr& key) { return key->kind == ExprKind::column; });
  return is_plain ? column_distribution(read) : derived_distribution(*this, keys);
}

Distribution Relation::sampled_distribution(std::span<const ColumnId> columns) const {
  std::vector<ExprPtr> keys;
  for (const ColumnId column : columns) keys.push_back(column_ref(facts_.columns.at(position(column))));
  return inferred(RowMapper(keys, facts_.columns).all(sample()), types_of(keys), count(), count());
}

std::optional<double> Relation::tie_depth(const ExprPtr& key) const {
  const std::vector<Band> bands = all_bands(distribution(std::array{key}));
  double depth = 0;
  for (const Band& band : bands) depth += band.rows * std::log2(std::max(band.rows_per_key(), 1.0));
  return depth / std::max(rows_in(bands), 1e-9);
}

KeySummary Relation::summary(std::span<const ExprPtr> keys) const {
  const Distribution& found = distribution(keys);
  const double rows = std::max(found.rows(), 1e-9);
  const double heaviest =
      std::max(found.hot.empty() ? 0 : found.hot[0].rows, found.tail.empty() ? 0 : found.tail[0].rows_per_key());
  KeySummary summary{
      .distinct = found.distinct(), .null_share = found.null_rows() / rows, .heaviest_share = heaviest / rows};
  constexpr std::size_t enough_rows = 256;
  std::vector<Row> some;
  if (std::ranges::any_of(found.types, has_variable_part)) {
    const RowMapper key_of(keys, columns());
    for (std::size_t i = 0; i < sample().size(); i += sample().size() / enough_rows + 1)
      some.push_back(key_of(sample()[i]));
  }
  summary.mean_bytes = mean_row_bytes(some, found.types);
  summary.range = keys.size() == 1 && packs_into_long({keys[0]}) ? value_range(found) : HUGE_VAL;
  return summary;
}

Spread Relation::spread(std::span<const ExprPtr> keys, int partitions) const {
  return placed(distribution(keys), keys, partitions);
}

std::vector<double> Relation::wire_bytes_per_row(const BlockShape& shape, std::span<const double> shares) const {
  const std::string key =
      fmt::format("{} {} {} {}", identity_of(shape.keys), shape.partitions, shape.maps, static_cast<int>(shape.codec));
  const WireCurve curve =
      remembered(wire_bytes_, mutex_, key, [&] { return sampled_wire_bytes(*this, shape, shares); });
  std::vector<double> bytes;
  bytes.reserve(shares.size());
  for (const double share : shares)
    bytes.push_back(share > 0 && !curve.empty() ? wire_bytes_at(curve, share) : row_bytes() + 4);
  return bytes;
}

RowMapper::RowMapper(std::span<const ExprPtr> exprs, std::span<const Column> columns) {
  outputs_.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) {
    Output& output = outputs_.emplace_back(expr, can_evaluate(*expr), parsed_type(*expr), cuts_by_pattern(*expr));
    for (const ColumnId column : references(*expr)) {
      const auto found = std::ranges::find(columns, column, &Column::id);
      if (found == columns.end()) continue;
      output.read.push_back(*found);
      output.positions.push_back(found - columns.begin());
    }
  }
}

template <class AnyRow>
Value RowMapper::Output::of(const AnyRow& row, std::uint64_t row_number) const {
  if (passes_on()) return value_in(row, positions[0]);
  Row inputs;
  inputs.reserve(positions.size());
  for (const std::size_t at : positions) inputs.push_back(value_in(row, at));
  if (!evaluable || (cuts_text && std::ranges::any_of(inputs, is_made_up_text)))
    return stand_in_result(*expr, read, inputs);
  if (parses != nullptr) {
    for (Value& input : inputs) input = well_formed(std::move(input), *parses);
  }
  // An error on a row that was put together for an estimate says nothing about the query.
  return caught([&] { return evaluate(*expr, {.columns = read, .values = inputs, .row_number = row_number}); })
      .value_or(Value{});
}

template <class AnyRow>
Row RowMapper::mapped(const AnyRow& row, std::uint64_t row_number) const {
  Row result;
  result.reserve(outputs_.size());
  for (const Output& output : outputs_) result.push_back(output.of(row, row_number));
  return result;
}

Row RowMapper::operator()(const Row& row, std::uint64_t row_number) const { return mapped(row, row_number); }
Row RowMapper::operator()(const RowView& row, std::uint64_t row_number) const { return mapped(row, row_number); }

Sample RowMapper::sample_of(const std::vector<RowView>& rows) const {
  Sample sample;
  sample.rows.assign(rows.size(), RowView(outputs_.size()));
  for (std::size_t column = 0; column < outputs_.size(); ++column) {
    const Output& output = outputs_[column];
    const bool passes_on = output.passes_on();
    for (std::size_t i = 0; i < rows.size(); ++i)
      sample.rows[i][column] = passes_on ? rows[i][output.positions[0]] : sample.own(output.of(rows[i], i));
  }
  return sample;
}

std::size_t sample_stride(std::size_t rows, std::size_t columns) {
  constexpr std::size_t most_values = 32'000;
  constexpr std::size_t fewest_rows = 250;
  return rows / std::max(most_values / std::max(columns, 1UZ), fewest_rows) + 1;
}

std::vector<ExprPtr> refs_to(std::span<const Column> columns) {
  std::vector<ExprPtr> refs;
  for (const Column& column : columns) refs.push_back(column_ref(column));
  return refs;
}

std::vector<ColumnId> columns_read(std::span<const ExprPtr> exprs) {
  std::vector<ColumnId> read;
  for (const ExprPtr& expr : exprs) {
    for (const ColumnId column : references(*expr)) {
      if (!std::ranges::contains(read, column)) read.push_back(column);
    }
  }
  return read;
}

std::string identity_of(std::span<const ExprPtr> exprs) {
  std::string text;
  for (const ExprPtr& expr : exprs) {
    if (expr->kind == ExprKind::column) {
      text += fmt::format("#{},", static_cast<std::int64_t>(expr->column));
    } else {
      text += fmt::format("{:?}{}{:x}({}),", expr->name, static_cast<int>(expr->type.kind), ValueHash{}(expr->value),
                          identity_of(expr->args));
    }
  }
  return text;
}

Distribution reordered(Distribution distribution, std::span<const std::size_t> order) {
  const auto arranged = [&]<class T>(const std::vector<T>& items) {
    std::vector<T> result;
    for (const std::size_t from : order) result.push_back(items[from]);
    return result;
  };
  distribution.types = arranged(distribution.types);
  for (HeavyKey& hot : distribution.hot) hot.key = arranged(hot.key);
  return distribution;
}

}  // namespace joinscope
