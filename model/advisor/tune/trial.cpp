#include "model/advisor/tune/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/report/cluster_terms.h"
#include "model/report/nesting.h"
#include "model/report/wording.h"

namespace joinscope {
namespace {

// Estimated sizes are held to be this far below the truth at most.
constexpr double size_error = 1.15;

double fullness(const LimitReport& limit) {
  return limit.limit > 0 ? limit.used / limit.limit : limit.used > 0 ? HUGE_VAL : 0;
}

void add_to(Figure& total, const Figure& part) {
  if (part) total = total.value_or(0) + *part;
}

void add_query(Trial& trial, const QueryReport& query) {
  if (!is_failure(trial.outcome) && query.outcome != Outcome::ok) trial.outcome = query.outcome;
  add_to(trial.rows, query.rows);
  add_to(trial.core_hours, query.core_hours);
  for (const StageReport& stage : query.stages) {
    add_to(trial.shuffle_bytes, stage.shuffle_write_bytes.value_or(0));
    add_to(trial.spill_bytes, stage.spill_bytes);
  }
  Figure held;
  for (const BroadcastReport& broadcast : query.broadcasts) add_to(held, broadcast.executor_bytes);
  trial.broadcast_bytes = std::max(trial.broadcast_bytes, held);
  for (const LimitReport& limit : query.limits) {
    if (!trial.tightest || (!trial.tightest->broken() && fullness(limit) > fullness(*trial.tightest)))
      trial.tightest = limit;
  }
  trial.joins.append_range(query.joins);
}

std::string strategy_text(const JoinReport& join) {
  constexpr std::array names{"broadcast", "sort-merge", "shuffled hash", "nested-loop", "Cartesian"};
  return fmt::format("{}{}{}", join.initial_strategy ? "run-time " : "", join.skew_split ? "skew-split " : "",
                     names.at(static_cast<std::size_t>(join.strategy)));
}

}  // namespace

Trial trial_of(const RunReport& report, std::optional<std::int64_t> query) {
  Trial trial{.seconds = report.seconds, .seconds_range = report.seconds_range};
  Figure whole_core_hours = query ? std::nullopt : report.core_hours;
  for (const QueryReport& each : report.queries) {
    if (query && !is_part_of(report, each, *query)) continue;
    add_query(trial, each);
    if (query != each.id) continue;
    trial.seconds = each.seconds;
    trial.seconds_range = each.seconds_range;
    whole_core_hours = each.core_hours;
  }
  // It includes the idle time between the parts.
  if (whole_core_hours || !trial.seconds) trial.core_hours = whole_core_hours;
  if (!query && !fails(trial) && report.outside_queries != Outcome::ok &&
      (trial.outcome == Outcome::ok || is_failure(report.outside_queries)))
    trial.outcome = report.outside_queries;
  if (!query && report.shuffle_write_bytes) trial.shuffle_bytes = report.shuffle_write_bytes;
  if (!trial.core_hours && trial.seconds && report.executors && report.cores_per_executor) {
    trial.core_hours = *trial.seconds * *report.executors * *report.cores_per_executor / 3600;
  }
  if (fails(trial)) trial.seconds.reset(), trial.seconds_range.reset(), trial.core_hours.reset();
  trial.cost = money_for(report, trial.core_hours, trial.seconds);
  if (report.price) trial.currency = report.price->currency;
  return trial;
}

// A log that is cut short has not failed.
bool fails(const Trial& trial) { return is_failure(trial.outcome); }

bool has_margin(const Trial& trial) {
  return !fails(trial) && (!trial.tightest || fullness(*trial.tightest) * size_error <= 1);
}

std::optional<Range> gain_range(const Trial& before, const Trial& after) {
  if (!before.seconds || !after.seconds || *after.seconds <= 0) return std::nullopt;
  const auto uncertainty = [](const Trial& trial) {
    return trial.seconds_range && *trial.seconds > 0 ? trial.seconds_range->high / *trial.seconds : 1;
  };
  // The error that both times share cancels. A log leaves more open the further a change takes it.
  const double error = least_gain * std::max(1.0, uncertainty(after) / std::max(uncertainty(before), least_gain));
  const double gain = *before.seconds / *after.seconds;
  return Range{gain / error, gain * error};
}

bool is_faster(const Trial& after, const Trial& before) {
  if (fails(before)) return !fails(after) && after.outcome != Outcome::unknown;
  if (after.outcome == Outcome::unknown && before.outcome != Outcome::unknown) return false;
  const std::optional<Range> gain = gain_range(before, after);
  return gain && gain->low >= 1;
}

std::string strategies_text(const Trial& trial) {
  std::map<std::string, int> counts;
  for (const JoinReport& join : trial.joins) ++counts[strategy_text(join)];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts)
    parts.push_back(trial.joins.size() == 1 ? name : fmt::format("{} {}", count, name));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::vector<std::string> plan_flips(const Trial& before, const Trial& after) {
  std::multimap<std::string, std::string> earlier;
  for (const JoinReport& join : before.joins) earlier.emplace(join.label, strategy_text(join));
  std::vector<std::string> flips;
  for (const JoinReport& join : after.joins) {
    const auto same = earlier.lower_bound(join.label);
    if (same == earlier.end() || same->first != join.label) continue;
    const bool is_divided = std::ranges::count(after.joins, join.label, &JoinReport::label) >
                            std::ranges::count(before.joins, join.label, &JoinReport::label);
    if (same->second != strategy_text(join)) {
      flips.push_back(is_divided ? fmt::format("a part of {} becomes a {} join", join.label, strategy_text(join))
                                 : fmt::format("{} becomes a {} join", join.label, strategy_text(join)));
    }
    earlier.erase(same);
  }
  return flips;
}

std::string limit_text(const Trial& trial) {
  return trial.tightest ? trial.tightest->name + " " + headroom_text(*trial.tightest) : "";
}

}  // namespace joinscope
