#include "app/workbench/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/files/files.h"
#include "app/inspect/load_log.h"
#include "app/lift/log_input.h"
#include "app/scenario/load.h"
#include "app/tune/apply.h"
#include "formats/edit/json_edit.h"
#include "formats/scenario/scenario.h"
#include "model/conf/syntax.h"
#include "model/core/text.h"
#include "model/log/observed_report.h"

namespace joinscope::app {
namespace {

namespace fs = std::filesystem;
using formats::json_string;
using formats::pointer_step;

void put_json(Draft& draft, std::string_view pointer, std::string_view json) {
  if (!draft.text) raise("a log has no tables or SQL to edit", "write it as a scenario with `inspect --to-scenario`");
  draft.text = or_raise(formats::with_json(*draft.text, pointer, json));
}

// The scenario's name for the format of a data file, or of the first such file in a folder.
std::optional<std::string> data_format(const fs::path& path) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".parquet" || extension == ".csv" || extension == ".orc") return extension.substr(1);
  if (extension == ".jsonl" || extension == ".ndjson") return "json";
  constexpr int most_entries = 100;
  std::error_code error;
  fs::recursive_directory_iterator entry(path, error);
  for (int seen = 0; seen < most_entries && entry != fs::end(entry); ++seen, entry.increment(error)) {
    if (!entry->is_regular_file(error)) continue;
    if (auto format = data_format(entry->path())) return format;
  }
  return std::nullopt;
}

std::string backquoted(std::string_view name) {
  std::string text = "`";
  for (const char c : name) text.append(c == '`' ? 2 : 1, c);
  return text + '`';
}

// Joins each table to the first on a column that they share.
std::string first_query(const std::vector<TablePtr>& tables) {
  std::string sql = "SELECT *\nFROM " + backquoted(tables.front()->name);
  for (const TablePtr& table : std::span(tables).subspan(1)) {
    const auto shared =
        std::ranges::find_first_of(table->columns, tables.front()->columns, same_name, &Field::name, &Field::name);
    if (shared == table->columns.end()) continue;
    sql += fmt::format("\nJOIN {} USING ({})", backquoted(table->name), backquoted(shared->name));
  }
  return sql;
}

Draft with_data_files(std::span<const fs::path> paths, const Draft& current) {
  Draft draft = current.text ? current : Draft{.text = "{\n  \"sql\": \"SELECT 1\",\n  \"tables\": {}\n}\n"};
  for (const fs::path& path : paths) {
    const std::optional<std::string> format = data_format(path);
    if (!format) raise("this is not a data file", "open one scenario or log at a time", {path.string()});
    put_json(draft, "/tables" + pointer_step(path.stem().string()),
             fmt::format(R"({{"path": {}, "format": "{}"{}}})", json_string(fs::absolute(path).string()), *format,
                         format == "csv" ? R"(, "options": {"header": "true"})" : ""));
  }
  if (!current.text) put_json(draft, "/sql", formats::sql_lines_json(first_query(or_raise(scenario_of(draft)).tables)));
  return draft;
}

void move_table_paths(Draft& draft, const fs::path& folder) {
  for (const formats::ScenarioField& field : formats::scenario_form(*draft.text).fields) {
    if (field.name != "path" || fs::path(field.value).is_absolute()) continue;
    const fs::path target = fs::absolute(draft.path.parent_path() / field.value).lexically_normal();
    put_json(draft, field.pointer,
             json_string(folder.empty() ? target.string() : fs::proximate(target, folder).string()));
  }
}

std::string shell_word(std::string_view word) {
  const auto is_safe = [](unsigned char c) { return std::isalnum(c) != 0 || std::string_view("_-./=").contains(c); };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

Conf with_changes(Conf conf, const Draft& draft) {
  for (const auto& [key, value] : draft.conf) or_raise(conf.set(key, value));
  return conf;
}

Scenario scenario_as_written(const Draft& draft, const Job& job) {
  const std::string file = draft.path.empty() ? "scenario" : draft.path.filename().string();
  return or_raise(load_scenario_text(draft.text.value_or(""), draft.path.parent_path(), file, job));
}

Loaded load(const Draft& draft, const Job& job) {
  Loaded loaded{draft.path, draft.text};
  if (draft.text) {
    loaded.input = or_raise(open_input(scenario_as_written(draft, job), job));

  } else {
    const auto log = or_raise(load_log(draft.path, job));
    loaded.input = open_log(log);
    loaded.measured = std::make_shared<const RunReport>(observed_report(*log, {.timeline = true}));
  }
  loaded.conf = loaded.input->conf();
  return loaded;
}

std::vector<std::string> sql_edits(const Draft& draft) {
  std::vector<std::string> edits{draft.hint, draft.rewrite};
  std::erase(edits, "");
  return draft.text ? edits : std::vector<std::string>{};
}

Applied with_sql_edits(const InputPtr& input, const Draft& draft, const Job& job) {
  if (sql_edits(draft).empty()) return {input};
  Applied applied = or_raise(apply_rewrites(input, what_if_of(draft), sql_edits(draft), job));
  if (applied.dismissed.empty()) return applied;
  const Dismissal& first = applied.dismissed.front();
  raise(fmt::format("{} does not apply: {}", first.rewrite, first.reason), "choose another, or none");
}

}  // namespace

Expected<Draft> open_draft(std::span<const fs::path> paths, const Draft& current) {
  return caught([&] {
    const fs::path& path = paths.front();
    if (paths.size() > 1 || data_format(path)) return with_data_files(paths, current);
    Draft draft{fs::absolute(path).lexically_normal()};
    if (looks_like_scenario(path)) draft.text = or_raise(read_text_file(path));
    return draft;
  });
}

Expected<Draft> changed(Draft draft, std::string_view key, std::string_view value) {
  return caught([&] {
    if (key == "scale") {
      draft.scale = parse_conf_number(value).value_or(0);
      if (!(draft.scale > 0)) raise(fmt::format("{:?} is not a scale", value), "write a number above 0");
    } else if (key == "hint" || key == "rewrite") {
      (key == "hint" ? draft.hint : draft.rewrite) = value;
    } else if (key == "sql") {
      put_json(draft, "/sql", formats::sql_lines_json(value));
    } else if (key.starts_with('/')) {
      const bool is_json = value.starts_with('{') || value.starts_with('[') || value == "true" || value == "false";
      put_json(draft, key, is_json ? std::string(value) : json_string(value));
    } else {
      or_raise(Conf().set(key, value));
      draft.conf[std::string(key)] = value;
    }
    return std::move(draft);
  });
}

Expected<Draft> with_fix(Draft draft, const Recommendation& fix) {
  for (const auto& [key, value] : fix.conf) draft.conf[key] = value;
  if (!fix.sql) return draft;
  draft.hint = draft.rewrite = "";
  return changed(std::move(draft), "sql", *fix.sql);
}

Expected<Draft> with_hot_key(Draft draft, const std::string& table, const std::string& column, std::string_view value,
                             std::string_view share) {
  return caught([&] {
    const std::string text = draft.text.value_or("");
    const formats::JsonSource source{text, "scenario"};
    const formats::JsonNode root = formats::parse_json(source);
    const formats::JsonNode& node = root.at("tables", "{}").at(table, "{}").at("columns", "{}").at(column, R"("int")");
    const std::string pointer = "/tables" + pointer_step(table) + "/columns" + pointer_step(column);
    if (node.is(formats::JsonNode::Kind::string))
      put_json(draft, pointer, fmt::format(R"({{"type": {}}})", json_string(node.text)));
    put_json(draft, pointer + "/hot" + pointer_step(value), json_string(share));
    return std::move(draft);
  });
}

Expected<Draft> save_draft(Draft draft, const fs::path& path) {
  return caught([&] {
    if (!draft.text) raise("a log cannot be saved", "copy the command instead, which holds every change");
    if (!sql_edits(draft).empty())
      draft = or_raise(with_fix(draft, *with_sql_edits(load(draft, {}).input, draft, {}).change));
    for (const auto& [key, value] : std::exchange(draft.conf, {}))
      put_json(draft, "/conf" + pointer_step(key), json_string(value));
    const fs::path target = fs::absolute(path).lexically_normal();
    if (target.parent_path() != draft.path.parent_path()) move_table_paths(draft, target.parent_path());
    or_raise(write_file(target, *draft.text));
    draft.path = target;
    return std::move(draft);
  });
}

std::string command_line(const Draft& draft, std::optional<std::int64_t> query) {
  std::string command = draft.text || draft.has_what_if() ? "joinscope explain " : "joinscope inspect ";
  std::string prelude;
  if (draft.text && read_text_file(draft.path) != *draft.text) {
    Draft portable = draft;
    move_table_paths(portable, {});
    std::string end = "END";
    while (portable.text->contains(end)) end += '_';
    prelude = fmt::format("scenario=$(mktemp) && cat >\"$scenario\" <<'{0}'\n{1}\n{0}\n", end, trimmed(*portable.text));
    command += "\"$scenario\"";
  } else {
    command += shell_word(draft.path.string());
  }
  for (const auto& [key, value] : draft.conf) command += " --conf " + shell_word(fmt::format("{}={}", key, value));
  if (draft.scale != 1) command += fmt::format(" --scale {}", draft.scale);
  for (const std::string& edit : sql_edits(draft)) command += " --apply " + shell_word(edit);
  for (const std::string& hint : what_if_of(draft).hints) command += " --hint " + shell_word(hint);
  if (query) command += fmt::format(" --query {}", *query);
  return prelude + command;
}

WhatIf what_if_of(const Draft& draft) {
  WhatIf what_if{.scale = draft.scale};
  for (const auto& [key, value] : draft.conf) what_if.conf.push_back({key, value});
  if (!draft.text && !draft.hint.empty()) what_if.hints = {draft.hint};
  return what_if;
}

Expected<Evaluation> evaluate(const Draft& draft, Loaded loaded, Detail detail, const Job& job) {
  return caught([&] {
    const bool reusable = loaded.input && loaded.path == draft.path && loaded.text == draft.text;
    if (!reusable) loaded = load(draft, job);
    if (loaded.measured && !draft.has_what_if()) return Evaluation{loaded, loaded.conf, loaded.measured, loaded.input};
    const InputPtr input = with_sql_edits(loaded.input, draft, job).input;
    WhatIf what_if = what_if_of(draft);
    what_if.timeline = detail == Detail::timeline;
    auto report = std::make_shared<const RunReport>(or_raise(input->explain(what_if, job)));
    return Evaluation{loaded, with_changes(loaded.conf, draft), std::move(report), input};
  });
}

Expected<Scenario> scenario_of(const Draft& draft, const Job& job) {
  return caught([&] {
    Scenario scenario = scenario_as_written(draft, job);
    scenario.conf = with_changes(scenario.conf, draft);
    return scenario;
  });
}

std::optional<std::size_t> sql_offset(std::string_view text, const SourceLocation& where) {
  const Expected<Scenario> scenario = formats::read_scenario(text, where.file);
  if (!scenario) return std::nullopt;
  const auto& positions = scenario->sql.positions;
  const auto found = std::ranges::find_if(
      positions, [&](const SqlText::Position& at) { return at.line == where.line && at.column == where.column; });
  return found == positions.end() ? std::nullopt : std::optional<std::size_t>(found - positions.begin());
}

}  // namespace joinscope::app
