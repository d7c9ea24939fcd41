#include "app/lesson/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/draft/knobs.h"
#include "model/base/conf/syntax.h"
#include "model/base/text.h"
#include "model/report/outline.h"
#include "model/report/wording.h"

namespace joinscope::app {
namespace {

template <class Item>
Item greatest(const std::vector<Item>& items, Figure Item::* figure) {
  return items.empty() ? Item{} : *std::ranges::max_element(items, {}, figure);
}

template <class Item>
double total(const std::vector<Item>& items, Figure Item::* figure) {
  double sum = 0;
  for (const Item& item : items) sum += (item.*figure).value_or(0);
  return sum;
}

Figure estimate_of(const PlanView& node) {
  return node.estimated_bytes || node.inputs.size() != 1 ? node.estimated_bytes : estimate_of(node.inputs.front());
}

// What the last join compares with the broadcast threshold.
Figure smaller_side_estimate(const PlanView& node) {
  if (node.inputs.empty()) return std::nullopt;
  if (!is_join(node)) return smaller_side_estimate(node.inputs.front());
  return std::min(estimate_of(node.inputs.front()), estimate_of(node.inputs.back()));
}

}  // namespace

void LessonFigures::add(const std::string& name, const RunReport& report) {
  const QueryReport& query = *leading_query(report);
  const auto put = [&](const char* figure, const Figure& number, std::string (*text)(double)) {
    if (!number) return;
    // A line must not break between a number and its unit.
    std::string words = text(*number);
    if (words.contains(' ')) words.replace(words.find(' '), 1, "\u00A0");
    readings_[name + "." + figure] = {number, words};
  };
  readings_[name + ".outcome"].text = to_string(query.outcome);
  readings_[name + ".joins"].text = strategies_text(query);
  if (query.outcome == Outcome::ok) put("seconds", query.seconds, seconds_text);
  put("executors", report.executors, count_text);
  put("rows", query.rows, count_text);
  put("join_rows", greatest(query.joins, &JoinReport::rows).rows, count_text);
  put("comparisons", greatest(query.joins, &JoinReport::comparisons).comparisons, count_text);
  put("skew_splits", std::ranges::count(query.joins, true, &JoinReport::skew_split), count_text);
  put("shuffles", query.shuffles.size(), count_text);
  put("shuffled", total(query.shuffles, &ShuffleReport::bytes), bytes_text);
  put("shuffled_rows", total(query.shuffles, &ShuffleReport::records), count_text);
  put("spill", total(query.stages, &StageReport::spill_bytes), bytes_text);

  put("files", query.output_files, count_text);

  const StageReport slowest = greatest(query.stages, &StageReport::max_task_seconds);
  put("longest_task", slowest.max_task_seconds, seconds_text);
  put("median_task", slowest.median_task_seconds, seconds_text);
  const StageReport busiest = greatest(query.stages, &StageReport::max_task_shuffle_records);
  put("busiest_task_rows", busiest.max_task_shuffle_records.value_or(0), count_text);
  put("reducers", busiest.tasks, count_text);
  put("partitions", greatest(query.shuffles, &ShuffleReport::bytes).partitions, count_text);

  const BroadcastReport broadcast = greatest(query.broadcasts, &BroadcastReport::bytes);
  put("broadcasts", query.broadcasts.size(), count_text);
  put("estimate",
      query.broadcasts.empty() && query.final_plan ? smaller_side_estimate(*query.final_plan)
                                                   : broadcast.estimated_bytes,
      bytes_text);
  put("collected", broadcast.collected_bytes, bytes_text);
  put("built", broadcast.bytes, bytes_text);
  put("driver_peak", broadcast.driver_bytes, bytes_text);
  put("executor_copy", broadcast.executor_bytes, bytes_text);
  put("cluster_copies", broadcast.cluster_bytes, bytes_text);
}

LessonFigures::Reading LessonFigures::read(const std::string& name, const SourceLocation& where) const {
  if (const auto number = parse_conf_number(name)) return {number, name};
  if (!name.contains('.')) return {std::nullopt, name};
  if (readings_.contains(name)) return readings_.at(name);
  const auto hint = near_miss(name, std::views::keys(readings_) | std::ranges::to<std::vector>());
  raise(fmt::format("there is no figure {:?}", name),
        hint ? fmt::format("did you mean {:?}?", *hint) : "write CASE.FIGURE; a case that fails has no seconds", where);
}

std::vector<std::string> LessonFigures::amounts_named_in(const std::string& text) const {
  std::map<std::size_t, std::string> by_place;
  for (const auto& [name, reading] : readings_) {
    const std::size_t place = std::min(text.find(name + " "), text.find(name + "}"));
    if (reading.number && place != std::string::npos) by_place[place] = name.substr(name.rfind('.') + 1);
  }
  return by_place | std::views::values | std::ranges::to<std::vector>();
}

std::string LessonFigures::filled(const formats::LessonText& text) const {
  std::string result;
  std::string_view rest = text.text;
  for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) raise("a { is never closed", "write {CASE.FIGURE}", text.where);
    result.append(rest.substr(0, open))
        .append(read(std::string(rest.substr(open + 1, close - open - 1)), text.where).text);
    rest.remove_prefix(close + 1);
  }
  return result.append(rest);
}

void LessonFigures::require(const formats::LessonText& claim) const {
  const auto words = std::views::split(claim.text, ' ') | std::ranges::to<std::vector<std::string>>();
  const bool scaled = words.size() == 5 && words[3] == "*" && parse_conf_number(words[2]);
  if ((words.size() != 3 && !scaled) || !std::ranges::contains(std::array{"<", ">", "=", "has"}, words[1])) {
    raise(fmt::format("{:?} is not a comparison", claim.text), "write A < B, A > 2 * B, A = B or A has WORD",
          claim.where);
  }
  const Reading left = read(words.front(), claim.where);
  const Reading right = read(words.back(), claim.where);
  bool holds = words[1] == "has" ? left.text.contains(right.text) : words[1] == "=" && left.text == right.text;
  if (left.number && right.number && words[1] != "has") {
    const double bound = *right.number * (scaled ? *parse_conf_number(words[2]) : 1);
    holds = words[1] == "<"   ? *left.number < bound
            : words[1] == ">" ? *left.number > bound
                              : std::abs(*left.number - bound) <= 1e-6 * bound;
  }
  const std::string figures = fmt::format("{}: {} against {}", claim.text, left.text, right.text);
  if (!holds) raise("the model does not confirm " + figures, "correct the answer or the scenario", claim.where);
}

}  // namespace joinscope::app
