#include "model/report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/base/text.h"
#include "model/report/nesting.h"

namespace joinscope {
namespace {

bool has_failed(const QueryReport& query) { return is_failure(query.outcome); }

Message duration_text(double seconds, const std::optional<Range>& range) {
  if (!range || seconds_text(range->low) == seconds_text(range->high)) return Message::verbatim(seconds_text(seconds));
  return message("{} ({} to {})", seconds_text(seconds), seconds_text(range->low), seconds_text(range->high));
}

Tone worst_tone(const std::vector<Finding>& findings) {
  const bool calm = std::ranges::all_of(findings, [](const Finding& one) { return one.severity == Severity::note; });
  return calm ? Tone::good : Tone::warning;
}

}  // namespace

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"ok",
                             "max_result_size",
                             "broadcast_too_large",
                             "broadcast_timeout",
                             "driver_oom",
                             "executor_oom",
                             "failed",
                             "incomplete",
                             "unknown"};
  return names[std::to_underlying(outcome)];
}

const char* failure_text(Outcome outcome) {
  switch (outcome) {
    case Outcome::max_result_size: return ": task results exceed spark.driver.maxResultSize";
    case Outcome::broadcast_too_large: return ": a table is too large to broadcast";
    case Outcome::broadcast_timeout: return ": a broadcast times out";
    case Outcome::driver_oom: return ": the driver runs out of memory";
    case Outcome::executor_oom: return ": an executor runs out of memory";
    default: return "";
  }
}

std::string_view to_string(Producer producer) {
  return std::array{"predicted", "executed", "observed"}[std::to_underlying(producer)];
}

std::string_view to_string(Basis basis) {
  return std::array{"measured", "estimated", "assumed"}[std::to_underlying(basis)];
}

std::string_view to_string(Severity severity) {
  return std::array{"note", "warning", "failure"}[std::to_underlying(severity)];
}

std::string_view to_string(LimitUnit unit) { return std::array{"bytes", "rows", "seconds"}[std::to_underlying(unit)]; }

std::string_view to_string(DecisionTopic topic) {
  constexpr std::array names{"rewrite", "join_strategy", "exchange", "coalesce", "skew", "local_read", "replan"};
  return names[std::to_underlying(topic)];
}

std::string figure_text(const Figure& figure, std::string (*text)(double)) { return figure ? text(*figure) : ""; }

std::string amount_text(double amount, LimitUnit unit) {
  if (unit == LimitUnit::rows) return plural(amount, "row");
  return unit == LimitUnit::bytes ? bytes_text(amount) : seconds_text(amount);
}

std::string ratio_text(double ratio) { return ratio < 9.95 ? fmt::format("{:.1f}x", ratio) : count_text(ratio) + "x"; }

std::string headroom_text(const LimitReport& limit) {
  if (limit.limit <= 0) return limit.broken() ? "over" : "";
  const double load = limit.used / limit.limit;
  if (load >= 2) return ratio_text(load) + " the limit";
  if (limit.broken()) return share_text(load - 1) + " over";
  return (load < 0.01 ? ">99%" : share_text(1 - load)) + " free";
}

Tone tone_of(Severity severity) {
  return std::array{Tone::accent, Tone::warning, Tone::bad}[std::to_underlying(severity)];
}

Tone tone_of(const LimitReport& limit) {
  if (limit.broken()) return Tone::bad;
  return limit.used > 0.7 * limit.limit ? Tone::warning : Tone::good;
}

std::string setting_text(const RunReport& report) {
  constexpr std::array producers{"Predicted", "Executed in process", "Measured from the log"};
  std::vector<std::string> parts{report.logged_seconds ? "Replayed" : producers[std::to_underlying(report.producer)]};
  if (report.is_pasted && report.producer == Producer::observed) parts = {"Read from the text"};
  if (!report.spark_version.empty()) parts.push_back("Spark " + report.spark_version);
  if (!report.platform.empty()) parts.push_back(report.platform);
  if (report.executors) {
    const std::string cores = report.cores_per_executor ? " x " + plural(*report.cores_per_executor, "core") : "";
    parts.push_back(plural(*report.executors, "executor") + cores);
  }
  return fmt::format("{}", fmt::join(parts, " · "));
}

Verdict verdict(const QueryReport& query, Producer producer) {
  const bool foreseen = producer == Producer::predicted;
  if (query.outcome == Outcome::incomplete) return {"Incomplete: the log ends before the query does", Tone::warning};
  if (has_failed(query)) {
    const Message failed = foreseen        ? "Fails"
                           : query.seconds ? message("Failed after {}", seconds_text(*query.seconds))
                                           : "Failed";
    return {failed + failure_text(query.outcome), Tone::bad};
  }
  if (!foreseen && query.outcome == Outcome::unknown) return {"The outcome is not known", Tone::warning};
  const Message end = !foreseen ? "Succeeded" : query.outcome == Outcome::unknown ? "May succeed" : "Succeeds";
  if (!query.seconds) return {end, worst_tone(query.findings)};
  return {{foreseen ? "{} in about {}" : "{} in {}", {end, duration_text(*query.seconds, query.seconds_range)}},
          worst_tone(query.findings)};
}

Verdict verdict(const RunReport& report) {
  const bool is_application = report.producer == Producer::observed || report.logged_seconds;
  if (report.queries.size() == 1 && !is_application) return verdict(report.queries.front(), report.producer);
  Message text = "The application's length is not known";
  if (report.seconds) {
    text = {report.producer == Producer::predicted ? "{} takes about {}" : "{} took {}",
            {is_application ? "The application" : "The run", duration_text(*report.seconds, report.seconds_range)}};
  }
  const std::size_t queries = report.queries.size();
  const auto failures = std::ranges::count_if(report.queries, [&](const QueryReport& query) {
    const QueryReport* outer = parent_of(report, query);
    return has_failed(query) && (outer == nullptr || !has_failed(*outer));
  });
  const auto unfinished = std::ranges::count(report.queries, Outcome::incomplete, &QueryReport::outcome);
  text += queries == 0 ? "; no SQL queries" : queries == 1 ? "; 1 query" : message("; {} queries", count_text(queries));
  if (failures > 0) text += message(", {} failed", failures);
  if (unfinished > 0) text += message(", {} incomplete", unfinished);
  if (failures > 0 || std::ranges::contains(report.findings, Severity::failure, &Finding::severity)) {
    return {text, Tone::bad};
  }
  return {text, unfinished > 0 ? Tone::warning : worst_tone(report.findings)};
}

const QueryReport* leading_query(const RunReport& report, std::optional<std::int64_t> chosen) {
  if (report.queries.empty()) return nullptr;
  if (const auto found = std::ranges::find(report.queries, chosen, &QueryReport::id); found != report.queries.end())
    return found->stages.empty() ? &working_part(report, *found) : &*found;
  const auto failed = std::ranges::find_if(report.queries, has_failed);
  if (failed != report.queries.end()) return &working_part(report, *failed);
  // A query with work but no time may be the longest.
  const auto length = [](const QueryReport& one) {
    return one.seconds.value_or(one.outcome == Outcome::unknown ? HUGE_VAL : 0);
  };
  return &working_part(report, *std::ranges::max_element(report.queries, {}, length));
}

}  // namespace joinscope
