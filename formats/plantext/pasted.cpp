#include "formats/plantext/pasted.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "formats/plantext/column_scope.h"
#include "formats/plantext/operator_lists.h"
#include "model/conf/adaptive_keys.h"
#include "model/conf/planner_keys.h"
#include "model/core/bytes.h"
#include "model/core/text.h"
#include "model/log/failure.h"
#include "model/log/logged_plan.h"
#include "model/log/secrets.h"

namespace joinscope::formats::plantext {
namespace {

using Lines = std::span<const std::string_view>;
using Details = std::map<std::string_view, std::string_view>;

constexpr int deepest_plan = 1000;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    lines.push_back(line.substr(0, line.find_last_not_of(" \r") + 1));
  }
  return lines;
}

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" :+-"), line.size()); }

// Without the mark of generated code: "*(2) " or "* ".
std::string_view operator_text(std::string_view line) {
  line.remove_prefix(indent_of(line));
  if (line.starts_with("*(")) line.remove_prefix(line.find(')') + 1);
  return trimmed(line.substr(line.starts_with('*') ? 1 : 0));
}

// The formatted mode numbers its operators, "Filter (2)", and describes each below the tree.
std::map<std::string_view, Details> formatted_details(Lines lines) {
  std::map<std::string_view, Details> details;
  Details* current = nullptr;
  for (const std::string_view line : lines) {
    if (line.starts_with('(')) {
      current = &details[inside_brackets(line)];
      (*current)["heading"] = line;
    } else if (const std::size_t colon = line.find(':'); current != nullptr && colon != std::string_view::npos) {
      current->emplace(trimmed(line.substr(0, std::min(colon, line.find('[')))), trimmed(line.substr(colon + 1)));
    }
  }
  return details;
}

// The one line that the other modes print.
std::string simple_text(std::string_view name, Details details) {
  if (details.contains("Join type") || name.starts_with("Cartesian")) {
    const std::string_view build = name.substr(std::min(name.find("Build"), name.size()));
    Items parts{details["Left keys"], details["Right keys"], details["Join type"], build, details["Join condition"]};
    std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "None"; });
    return fmt::format("{} {}", name.substr(0, name.find(' ')), fmt::join(parts, ", "));
  }
  if (details.contains("Functions"))
    return fmt::format("{}(keys={}, functions={}, output={})", name, details["Keys"], details["Functions"],
                       details["Results"]);
  if (details.contains("Location"))
    return fmt::format("File{} {} Location: {}, ReadSchema: {}", name, details["Output"], details["Location"],
                       details["ReadSchema"]);
  if (name == "TakeOrderedAndProject") {
    Items parts = split_items(details["Arguments"]);
    parts.resize(3);
    return fmt::format("{}(limit={}, orderBy={}, output={})", name, parts[0], parts[1], parts[2]);
  }
  const bool lists_output = name == "Project" || name == "ReusedExchange" || name.contains("Scan");
  return fmt::format("{} {}", name, details[name == "Filter" ? "Condition" : lists_output ? "Output" : "Arguments"]);
}

std::string node_name(std::string_view text) {
  if (text.starts_with("FileScan ")) return std::string(trimmed(text.substr(4, text.find('[') - 4)));
  if (text.starts_with("Execute ")) return std::string(text.substr(0, text.find(' ', 8)));
  const std::string_view name = text.substr(0, text.find_first_of(" (["));
  return std::string(name) + (text.substr(name.size()).starts_with("(skew=true)") ? "(skew=true)" : "");
}

class PastedPlanReader {
 public:
  PastedPlanReader(Lines all, ApplicationLog& log) : log_(log), details_(formatted_details(all)) {
    // The cost mode gives each table's size in its logical plan: "Relation [a#1,b#2] parquet,
    // Statistics(sizeInBytes=2.6 MiB)".
    for (const std::string_view line : all) {
      const auto bytes =
          operator_text(line).starts_with("Relation") ? amount_after(line, "sizeInBytes=") : std::nullopt;
      if (!bytes) continue;
      for (const ColumnMention& column : mentioned_columns(line)) table_bytes_[column.id] = *bytes;
    }
  }

  // Takes the first line, and all that are indented under it.
  LoggedNode read(Lines& lines, bool initial, int depth = 0) {
    if (depth > deepest_plan)
      raise(fmt::format("the plan is more than {} operators deep", deepest_plan), "paste a part of it");
    const std::size_t indent = indent_of(lines.front());
    LoggedNode node = node_of(operator_text(lines.front()));
    lines = lines.subspan(1);
    bool wanted = true;
    while (!lines.empty() && !lines.front().empty() && indent_of(lines.front()) > indent) {
      const std::string_view text = operator_text(lines.front());
      if (text.empty() || text.starts_with("== ")) {
        if (!text.empty()) wanted = text.contains("Initial Plan") == initial;
        has_initial_ |= text.contains("Initial Plan");
        lines = lines.subspan(1);
        continue;
      }
      LoggedNode child = read(lines, initial, depth + 1);
      if (wanted) node.children.push_back(std::move(child));
    }
    remember_or_reuse(node);
    return node;
  }

  bool has_initial() const { return has_initial_; }

 private:
  LoggedNode node_of(std::string_view text) {
    const std::string_view bare = text.substr(0, text.find(", Statistics("));
    const std::size_t open = bare.rfind(" (");
    const auto details =
        open != std::string_view::npos ? details_.find(inside_brackets(bare.substr(open))) : details_.end();
    LoggedNode node{.text = details != details_.end() ? simple_text(trimmed(bare.substr(0, open)), details->second)
                                                      : std::string(text)};
    node.name = node_name(node.text);
    if (details != details_.end())
      node.metadata["operator"] =
          node.name == "ReusedExchange" ? reused_number(details->second["heading"]) : details->first;
    const std::vector<ColumnMention> columns = mentioned_columns(node.text);
    if (node.name.starts_with("Scan") && !columns.empty() && table_bytes_.contains(columns.front().id)) {
      node.metrics.push_back({"size of files read", std::ssize(log_.metrics)});
      log_.metrics[node.metrics.back().accumulator].total = DiskBytes::of(table_bytes_[columns.front().id]).count;
    }
    return node;
  }

  // "(9) ReusedExchange [Reuses operator id: 4]"
  static std::string_view reused_number(std::string_view heading) {
    heading.remove_prefix(heading.rfind(' ') + 1);
    return heading.substr(0, heading.find(']'));
  }

  // A log repeats the plan under a reused exchange, and pasted text only names it.
  void remember_or_reuse(LoggedNode& node) {
    if (!node.name.ends_with("Exchange")) return;
    const auto number = node.metadata.find("operator");
    const std::string id = number != node.metadata.end() ? number->second : node.text.substr(node.text.rfind('[') + 1);
    if (node.name != "ReusedExchange") {
      node.metrics.push_back({"identity", -++exchanges_read_});
      exchanges_[id] = node;
    } else if (exchanges_.contains(id) && node.children.empty()) {
      constexpr std::size_t most_copied = 200'000;
      node.children.push_back(exchanges_[id]);
      copied_ += size_of(node);
      if (copied_ > most_copied) raise("the plan reuses too many exchanges to write out", "paste a part of it");
    }
  }

  static std::size_t size_of(const LoggedNode& node) {
    std::size_t size = 1;
    for (const LoggedNode& child : node.children) size += size_of(child);
    return size;
  }

  ApplicationLog& log_;
  std::map<std::string_view, Details> details_;
  std::map<std::int64_t, double> table_bytes_;  // by the id of any of the table's columns
  std::map<std::string, LoggedNode> exchanges_;
  std::int64_t exchanges_read_ = 0;
  std::size_t copied_ = 0;
  bool has_initial_ = false;
};

// The plan shows two of the settings that it was made under.
void infer_conf(ApplicationLog& log, std::string_view text) {
  log.conf[std::string(keys::adaptive_enabled.name)] = text.contains("AdaptiveSparkPlan") ? "true" : "false";
  const LoggedPlan plan = outline_plan(log, log.queries.front().initial_plan);
  for_each_step(plan.root, [&](const LoggedStep& step) {
    const auto partitions =
        step.is_shuffle() && step.arguments().contains("ENSURE_REQUIREMENTS") ? planned_partitions(step) : std::nullopt;
    if (partitions > 1) log.conf.emplace(keys::shuffle_partitions.name, fmt::format("{:.0f}", partitions.value_or(0)));
  });
}

}  // namespace
}  // namespace joinscope::formats::plantext

namespace joinscope::formats {

std::optional<ApplicationLog> read_pasted(std::string_view text) {
  const std::vector<std::string_view> all = plantext::lines_of(text);
  auto first = std::ranges::find_if(all, [](std::string_view line) { return line.contains("== Physical Plan =="); });
  if (first != all.end())
    first = std::find_if(first + 1, all.end(), [](std::string_view line) { return !line.empty(); });
  const auto error =
      std::ranges::find_if(all, [](std::string_view line) { return interpret_error(line).outcome != Outcome::failed; });
  if (first == all.end() && error == all.end()) return std::nullopt;

  ApplicationLog log{.name = "Pasted text",
                     .queries = {{.description = first != all.end() ? "a pasted plan" : "a pasted error"}}};
  LoggedQuery& query = log.queries.front();
  if (error != all.end()) query.error = *error;
  if (first != all.end()) {
    plantext::PastedPlanReader reader(all, log);
    plantext::Lines lines(first, all.end());
    query.initial_plan = reader.read(lines, false);
    lines = {first, all.end()};
    if (reader.has_initial()) query.adapted_plan = std::exchange(query.initial_plan, reader.read(lines, true));
    query.plan_description = text;
    plantext::infer_conf(log, text);
  }
  log.load.notes.emplace_back(
      "This is pasted text, not an event log: nothing in it was timed, and it names no cluster.");
  remove_secrets(log);
  return log;
}

}  // namespace joinscope::formats
