#include "app/init/init.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "app/files/files.h"
#include "executor/tables/open_table.h"
#include "formats/scenario/scenario.h"
#include "formats/sql/sql.h"
#include "formats/sql/tokens.h"
#include "model/conf/cluster_check.h"
#include "model/conf/cluster_keys.h"
#include "model/core/text.h"
#include "model/plan/traverse.h"

namespace joinscope::app {
namespace {

namespace fs = std::filesystem;

bool is_data_name(const fs::path& path) {
  return !path.filename().native().starts_with('.') && !path.filename().native().starts_with('_');
}

std::string table_name_of(const fs::path& path) {
  const std::string name = fs::weakly_canonical(path).filename();
  return name.substr(0, name.find('.'));
}

std::optional<FileFormat> format_by_name(const fs::path& file) {
  const std::string name = lower(file.filename().native());
  if (name.contains(".parq")) return FileFormat::parquet;
  if (name.contains(".csv") || name.contains(".tsv")) return FileFormat::csv;
  if (name.contains(".json") || name.contains(".ndjson")) return FileFormat::json;
  if (name.ends_with(".orc")) return FileFormat::orc;
  return std::nullopt;
}

fs::path first_data_file(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::recursive_directory_iterator(); ++entry) {
    if (!is_data_name(*entry)) entry.disable_recursion_pending();
    if (is_data_name(*entry) && entry->is_regular_file()) return *entry;
  }
  return path;
}

// Guesses that the scenario then states, for the user to see and correct.
Table guessed_table(const std::string& name, const fs::path& path) {
  const fs::path file = first_data_file(path);
  Table table{.name = name, .format = format_by_name(file).value_or(FileFormat::parquet), .path = path};
  std::array<char, 4096> start{};
  std::ifstream(file).getline(start.data(), start.size());
  const std::string_view line = trimmed(start.data());
  const bool is_plain = format_by_name(file.extension()).has_value();
  if (table.format == FileFormat::csv) {
    table.options = {{"header", "true"}, {"inferschema", "true"}};
    const std::string_view separators = is_plain ? ",;\t|" : file.native().contains(".tsv") ? "\t" : ",";
    const char separator = std::ranges::max(separators, {}, [&](char each) { return std::ranges::count(line, each); });
    if (separator != ',') table.options["sep"] = {separator};
  }
  if (table.format == FileFormat::json && is_plain && (line.ends_with('[') || line.ends_with('{')))
    table.options["multiline"] = "true";
  return table;
}

// By name in lower case. What the user names outright comes before what a folder holds.
std::map<std::string, fs::path> candidate_tables(const InitRequest& request) {
  std::map<std::string, fs::path> found;
  for (const std::string& given :
       request.data.empty() ? std::vector{fs::absolute(request.sql).parent_path().string()} : request.data) {
    const std::size_t equals = fs::exists(given) ? std::string::npos : given.find('=');
    const fs::path path = given.substr(equals + 1);
    if (!fs::exists(path)) raise("there is no such file or folder", "check the path", {.file = path});
    found[lower(equals == std::string::npos ? table_name_of(path) : given.substr(0, equals))] = path;
    if (!fs::is_directory(path) || equals != std::string::npos) continue;
    std::vector<fs::path> children(fs::directory_iterator(path), {});
    std::ranges::sort(children);
    for (const fs::path& child : children) {
      if (is_data_name(child) && (fs::is_directory(child) || format_by_name(child)))
        found.try_emplace(lower(table_name_of(child)), child);
    }
  }
  return found;
}

SqlText read_query_file(const fs::path& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string text = or_raise(read_text_file(path));
  if (text.contains('\0')) raise("the file is UTF-16 or binary, not UTF-8", "save it as UTF-8", {.file = path});
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
  }
  std::erase(text, '\r');
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return {.text = std::move(text), .file = path};
}

// The cluster is what a user must correct first, so its keys are there even where they hold Spark's defaults.
Conf starter_conf(const InitRequest& request) {
  Conf conf(request.version);
  for (const ConfChange& change : request.conf) or_raise(conf.set(change.key, change.value));
  or_raise(check_cluster(conf));
  if (conf[keys::master].starts_with("local") || conf[keys::dynamic_allocation]) return conf;
  for (const auto* key :
       {&keys::executor_instances, &keys::executor_cores, &keys::executor_memory, &keys::driver_memory}) {
    if (!conf.is_set(*key)) or_raise(conf.set(key->name, key->defaults[0].value));
  }
  return conf;
}

std::vector<std::string> scanned_tables(const Scenario& scenario) {
  std::vector<std::string> names;
  const std::function<void(const Plan&)> note = [&](const Plan& node) {
    if (const auto* scan = node.as<Scan>()) names.push_back(scan->table->name);
    for (const ExprPtr& expr : subqueries(node)) for_each_node(*expr->subquery, note);
  };
  for (const PlanPtr& plan : or_raise(formats::parse_sql(scenario.sql, scenario.tables, scenario.conf)))
    for_each_node(*plan, note);
  return names;
}

std::string write_starter(const InitRequest& request, const Job& job) {
  Scenario scenario{.conf = starter_conf(request), .sql = read_query_file(request.sql)};
  std::map<std::string, fs::path> candidates = candidate_tables(request);
  std::vector<Table> declared;
  const std::vector<formats::sql::Token> tokens = formats::sql::tokenize(scenario.sql);
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const bool may_be_table = formats::sql::is_among(tokens[at - 1].text, "from join table , . (") &&
                              candidates.contains(lower(tokens[at].text));
    if (!may_be_table) continue;
    declared.push_back(guessed_table(tokens[at].text, candidates.extract(lower(tokens[at].text)).mapped()));
    scenario.tables.push_back(std::make_shared<const Table>(or_raise(exec::open_table(declared.back(), job))));
  }
  if (declared.empty())
    raise("the query names no table that the data holds",
          "give each table's file or folder, as NAME=PATH if the names differ", {.file = request.sql});
  const std::vector<std::string> scanned = scanned_tables(scenario);
  scenario.tables.clear();
  for (Table& table : declared) {
    table.path = fs::proximate(table.path, fs::absolute(request.folder / "."));
    if (std::ranges::contains(scanned, table.name))
      scenario.tables.push_back(std::make_shared<const Table>(std::move(table)));
  }
  return formats::write_scenario(scenario);
}

}  // namespace

Expected<std::string> starter_scenario(const InitRequest& request, const Job& job) try {
  return caught([&] { return write_starter(request, job); });
} catch (const fs::filesystem_error& error) {
  return fail("cannot read this: " + error.code().message(), "check the path and its permissions",
              {.file = error.path1()});
}

}  // namespace joinscope::app
