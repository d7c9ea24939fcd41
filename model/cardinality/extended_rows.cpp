// Operators that add columns to each row: explode and window functions.
#include <algorithm>
#include <cmath>

#include "model/cardinality/operators.h"
#include "model/estimate/draws.h"

namespace joinscope {
namespace {

class ExtendedRows : public Relation {
 protected:
  explicit ExtendedRows(RelationPtr extended) : input(std::move(extended)) {}

  // The keys of columns that include added ones, when each group of the others holds `ways` values of those.
  Distribution split(std::span<const ColumnId> ids, double ways) const {
    std::vector<ColumnId> old;
    std::ranges::copy_if(ids, std::back_inserter(old),
                         [&](ColumnId id) { return input->position(id) < input->columns().size(); });
    const double fan_out = count() / std::max(input->count(), 1e-9);
    if (old.size() == ids.size()) return thinned(input->distribution_of(ids), fan_out);
    Distribution result;
    for (const ColumnId id : ids) result.types.push_back(columns()[position(id)].type);
    for (const Band& band : all_bands(input->distribution_of(old))) {
      const double rows_per_key = band.rows_per_key() * fan_out;
      result.tail.push_back(
          {.keys = band.keys * std::min(rows_per_key, std::max(fan_out, ways * any_of_tries(1 / ways, rows_per_key))),
           .rows = band.rows * fan_out});
    }
    return tidied(std::move(result));
  }

  bool only_added(std::span<const ColumnId> ids) const {
    return std::ranges::none_of(ids, [&](ColumnId id) { return input->position(id) < input->columns().size(); });
  }

  RelationPtr input;
};

class GeneratedRows final : public ExtendedRows {
 public:
  GeneratedRows(RelationPtr source, const Plan& node)
      : ExtendedRows(std::move(source)), generate_(*node.as<Generate>()) {
    constexpr std::size_t sample_rows = 2000;
    constexpr std::size_t known_rows = 100'000;
    const RowMapper collection_of(std::array{generate_.collection}, input->columns());
    double items = 0;
    for (const Row& row : input->sample())
      items += static_cast<double>(std::max<std::size_t>(size_of(collection_of(row)[0]), generate_.outer));
    const double fan_out = items / std::max(1.0, static_cast<double>(input->sample().size()));
    const KnownRows& known = *input->facts().known;
    const bool follows_known = fan_out * static_cast<double>(known.kept.size() + known.dropped.size()) < known_rows;
    RelationFacts facts{
        .columns = node.output, .rows = input->count() * fan_out, .in_file_order = input->facts().in_file_order};
    facts.sample =
        std::make_shared<const std::vector<Row>>(exploded(input->sample(), sample_rows / std::max(items, 1.0)));
    if (follows_known) {
      facts.known = std::make_shared<const KnownRows>(KnownRows{.kept = exploded(known.kept, 1),
                                                                .dropped = exploded(known.dropped, 1),
                                                                .whole = known.whole && items <= sample_rows});
    }
    set_facts(std::move(facts));
  }

 private:
  std::size_t size_of(const Value& collection) const {
    return collection.is_null() ? 0 : collection.items().size() / generate_.collection->type.children.size();
  }

  std::vector<Row> exploded(const std::vector<Row>& rows, double share) const {
    const RowMapper collection_of(std::array{generate_.collection}, input->columns());
    const RowMapper kept_of(refs_to(generate_.kept), input->columns());
    const std::size_t width = generate_.collection->type.children.size();
    std::vector<Row> result;
    std::size_t seen = 0;
    for (const Row& row : rows) {
      const Value collection = collection_of(row)[0];
      for (std::size_t i = 0; i < std::max<std::size_t>(size_of(collection), generate_.outer); ++i) {
        if (uniform_draw(seen++) >= share) continue;
        Row& out = result.emplace_back(kept_of(row));
        if (i < size_of(collection)) {
          if (generate_.with_position) out.push_back({static_cast<std::int64_t>(i)});
          out.append_range(std::span(collection.items()).subspan(i * width, width));
        }
        out.resize(generate_.kept.size() + generate_.generated.size());
      }
    }
    return result;
  }

  Distribution column_distribution(std::span<const ColumnId> ids) const override {
    if (only_added(ids) || facts().known->whole) return sampled_distribution(ids);
    return split(ids, std::max(1.0, sampled_distribution(std::array{generate_.generated.back().id}).groups()));
  }

  Generate generate_;
};

class WindowedRows final : public ExtendedRows {
 public:
  WindowedRows(RelationPtr source, const Plan& node, const Division& division)
      : ExtendedRows(std::move(source)), window_(*node.as<Window>()) {
    groups_ = all_bands(input->distribution(window_.partition_by));
    const double tasks = window_.map_side ? division.tasks_per_key(window_.partition_by) : 1;
    for (Band& band : groups_) band.keys *= tasks * any_of_tries(1 / tasks, band.rows_per_key());
    std::vector<Row> rows = input->sample();
    for (const WindowCall& call : window_.calls) {
      const bool takes_value = !call.function->args.empty() && call.function->args[0]->type == call.result.type;
      const RowMapper value_of(std::span(call.function->args).first(takes_value ? 1 : 0), input->columns());
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const double rank = std::ceil(group_size(groups_, uniform_draw(i, 1)) * uniform_draw(i, 2));
        rows[i].push_back(takes_value ? value_of(input->sample()[i])[0]
                                      : invented_value(call.result.type, static_cast<std::uint64_t>(rank)));
      }
    }
    set_facts({.columns = node.output,
               .rows = input->count(),
               .sample = std::make_shared<const std::vector<Row>>(std::move(rows))});
  }

 private:
  static double group_size(const std::vector<Band>& groups, double place) {
    double left = place * rows_in(groups);
    for (const Band& band : groups) {
      if ((left -= band.rows) <= 0) return band.rows_per_key();
    }
    return 1;
  }

  // Rank r is on as many rows as there are groups of at least r rows, which `WHERE rank = 1` depends on.
  Distribution ranks(const DataType& type) const {
    constexpr int listed_ranks = 1000;
    Distribution result{.types = {type}};
    for (int rank = 1; rank <= listed_ranks; ++rank) {
      double rows = 0;
      for (const Band& band : groups_) rows += band.keys * std::clamp(band.rows_per_key() - rank + 1, 0.0, 1.0);
      result.hot.push_back({.key = {from_number(rank, type)}, .rows = rows});
    }
    if (const double longest = groups_.empty() ? 0 : groups_[0].rows_per_key(); longest > listed_ranks) {
      result.tail.push_back({.keys = longest - listed_ranks, .rows = count() - result.rows()});
      result.quantiles = {from_number(listed_ranks + 1, type), from_number(longest, type)};
    }
    return tidied(std::move(result));
  }

  Distribution column_distribution(std::span<const ColumnId> ids) const override {
    for (const WindowCall& call : window_.calls) {
      const std::string& name = call.function->name;
      if (ids.size() == 1 && call.result.id == ids[0] &&
          (name == "row_number" || name == "rank" || name == "dense_rank"))
        return ranks(call.result.type);
    }
    return only_added(ids) ? sampled_distribution(ids) : split(ids, std::max(count(), 1.0));
  }

  Window window_;
  std::vector<Band> groups_;  // that are ranked apart
};

}  // namespace

RelationPtr generated_rows(RelationPtr input, const Plan& generate) {
  return std::make_shared<GeneratedRows>(std::move(input), generate);
}

RelationPtr windowed_rows(RelationPtr input, const Plan& window, const Division& division) {
  return std::make_shared<WindowedRows>(std::move(input), window, division);
}

}  // namespace joinscope
