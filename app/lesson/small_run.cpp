#include "app/lesson/small_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "app/draft/knobs.h"
#include "app/files/files.h"
#include "app/files/scratch_folder.h"
#include "app/generate/generate.h"
#include "app/lesson/narrator.h"
#include "executor/execute.h"
#include "formats/scenario/json_node.h"
#include "formats/sql/sql.h"
#include "model/base/conf/syntax.h"
#include "model/base/encoding/murmur3.h"
#include "model/base/mapped.h"
#include "model/base/text.h"
#include "model/catalyst/optimizer/optimize.h"

namespace joinscope::app {
namespace {

constexpr int example_buckets = 3;

std::size_t column_at(const Table& table, const std::string& name, const SourceLocation& where) {
  const auto found = std::ranges::find_if(table.columns, [&](const Field& one) { return same_name(one.name, name); });
  if (found == table.columns.end())
    raise(fmt::format("table {} has no column {:?}", table.name, name), "name columns of the scenario's table", where);
  return found - table.columns.begin();
}

Row example_row(const Table& table, const formats::ExampleTable& example, const formats::ExampleTable::Values& values) {
  Row row(table.columns.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t column = column_at(table, example.columns[at], example.name.where);
    if (!values[at]) continue;
    const std::optional<Value> value = parse_value(*values[at], table.columns[column].type);
    if (!value) {
      raise(fmt::format("{:?} is no value of column {}", *values[at], example.columns[at]),
            "write a value of the column's type", example.name.where);
    }
    row[column] = *value;
  }
  return row;
}

int bucket_of_row(const Table& table, const Row& row) {
  if (!table.buckets) return -1;
  std::uint32_t hash = murmur3::seed;
  for (const std::string& name : table.buckets->by) {
    const std::size_t column = column_at(table, name, {});
    hash = murmur3::of_value(row[column], table.columns[column].type, hash);
  }
  return murmur3::partition(hash, table.buckets->count);
}

// An object has braces even where every value is null, so no row is an empty line.
std::string json_line(const Table& table, const Row& row) {
  std::string line;
  for (std::size_t at = 0; at + table.partition_columns < row.size(); ++at) {
    if (row[at].is_null()) continue;
    const std::string text = to_string(row[at], table.columns[at].type);
    const bool is_bare = parse_conf_number(text) && !std::holds_alternative<std::string>(row[at].held);
    line += fmt::format("{}{}:{}", line.empty() ? "" : ",", formats::json_string(table.columns[at].name),
                        is_bare ? text : formats::json_string(text));
  }
  return "{" + line + "}\n";
}

// Buckets and partition folders decide which file a row is in; otherwise the example does.
Table with_example_rows(Table table, const formats::ExampleTable& example, const std::filesystem::path& stem) {
  if (!table.catalog_statistics.size) table.catalog_statistics.size = EstimatedBytes::of(bytes_of_files(table.files));
  if (table.buckets) table.buckets = {std::min(table.buckets->count, example_buckets), table.buckets->by, false};
  std::map<std::tuple<Row, int, std::size_t>, std::string> texts;
  for (std::size_t file = 0; file < example.files.size(); ++file) {
    for (const formats::ExampleTable::Values& values : example.files[file]) {
      const Row row = example_row(table, example, values);
      const bool is_laid_out = table.buckets || table.partition_columns > 0;
      texts[{Row(row.end() - table.partition_columns, row.end()), bucket_of_row(table, row), is_laid_out ? 0 : file}] +=
          json_line(table, row);
    }
  }
  table.format = FileFormat::json;
  table.options.clear();
  table.lake.reset();
  table.path = stem.parent_path().string();
  table.files.clear();
  // Spark reads the largest file first. Padded to one size, they keep their order.
  std::size_t size = 0;
  for (const auto& [place, text] : texts) size = std::max(size, text.size());
  for (auto& [place, text] : texts) {
    text.insert(text.size() - 1, size - text.size(), ' ');
    const std::string path = fmt::format("{}-{}.json", stem.string(), table.files.size());
    or_raise(write_file(path, text));
    table.files.push_back({.path = path,
                           .size = {static_cast<std::int64_t>(size)},
                           .partition_values = std::get<0>(place),
                           .bucket = std::get<1>(place)});
  }
  return table;
}

// Puts the example's rows in the scenario's tables, and hides the columns for which it has no values.
RowFace put_example(const SmallRun& run, Scenario& scenario, const std::filesystem::path& folder) {
  RowFace face{run.key};
  for (int number = 0; TablePtr& table : scenario.tables) {
    const auto example = std::ranges::find_if(
        run.tables, [&](const formats::ExampleTable& one) { return same_name(one.name.text, table->name); });
    if (example == run.tables.end()) {
      raise(fmt::format("the example has no rows for table {}", table->name), "give a few for each table",
            run.tables.front().name.where);
    }
    for (const Field& column : table->columns) face.hidden.insert(column.name);
    table = std::make_shared<const Table>(with_example_rows(*table, *example, folder / std::to_string(number++)));
  }
  for (const formats::ExampleTable& table : run.tables) {
    for (const std::string& column : table.columns) face.hidden.erase(column);
    // A key has one colour in all of a lesson's runs, in whatever order they read the rows.
    const auto key = std::ranges::find_first_of(table.columns, run.key);
    if (key == table.columns.end()) continue;
    for (const formats::ExampleTable::Values& row : table.files | std::views::join) {
      if (const auto& value = row.at(key - table.columns.begin())) face.colours.emplace(*value, face.colours.size());
    }
  }
  return face;
}

// For generated rows: the first key that is exchanged, and nothing else.
RowFace face_of_keys(const exec::Trace& trace) {
  RowFace face;
  for (const auto& [stage, plan] : trace.stages) {
    const std::vector<ExprPtr> keys = expressions(*plan);
    if (plan->is<Exchange, BroadcastExchange>() && !keys.empty() && face.key.empty())
      face.key.push_back(to_string(*keys.front()));
    for_each_node(*plan, [&](const Plan& node) {
      for (const Column& column : node.output) face.hidden.insert(column.name);
    });
  }
  return face;
}

}  // namespace

Expected<Storyboard> storyboard_of(const SmallRun& run, const Job& job) {
  return caught([&] {
    const ScratchFolder folder;
    Scenario scenario = or_raise(scenario_of(run.draft, job));
    const bool is_generated = run.tables.empty();
    RowFace face;
    if (is_generated)
      scenario = or_raise(generate({.scenario = scenario, .folder = folder.path(), .scale = run.draft.scale}, job));
    else
      face = put_example(run, scenario, folder.path());
    const formats::AnalyzedSql sql = or_raise(formats::analyze_sql(scenario.sql, scenario.tables, scenario.conf));
    if (sql.actions.empty()) raise("the example has no query", "end its SQL with a SELECT");
    exec::Trace trace{.most_rows = is_generated ? 6U : 24U};
    DecisionLog rewrites;
    const exec::Execution done = or_raise(exec::execute(optimize(sql.actions.back(), scenario.conf, rewrites),
                                                        scenario.conf, {.threads = 1, .trace = &trace}, job));
    if (!trace.result) raise(fmt::format("the small run of {:?} fails", run.name), "watch a case that succeeds");
    Storyboard board = Narrator(trace, is_generated ? face_of_keys(trace) : face, run.close_up).tell_all(run.moral);
    board.name = run.name;
    board.plan = plan_outline(done.report);
    return board;
  });
}

std::string plan_outline(const QueryReport& query) {
  std::vector<std::string> broadcast = mapped(query.broadcasts, &BroadcastReport::label);
  std::ranges::sort(broadcast);
  return fmt::format("{}; {}; broadcasts: {}", strategies_text(query), plural(query.shuffles.size(), "shuffle"),
                     fmt::join(broadcast, ", "));
}

}  // namespace joinscope::app
