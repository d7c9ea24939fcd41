#include "app/what_if/substitute.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/report/nesting.h"
#include "model/report/time_account.h"
#include "model/report/unknown.h"

namespace joinscope::app {
namespace {

void add_totals(RunReport& report, const QueryReport& query, double sign) {
  for (const StageReport& stage : query.stages) {
    report.tasks_succeeded = report.tasks_succeeded.value_or(0) + sign * static_cast<double>(stage.tasks);
    report.shuffle_write_bytes = report.shuffle_write_bytes.value_or(0) + sign * stage.shuffle_write_bytes.value_or(0);
  }
}

// The queries that one ran inside wait for it, and end as it does. Inner queries get their new answers last.
void update_outer_queries(RunReport& report, const QueryReport& before, const QueryReport& after) {
  for (auto id = before.parent; id;) {
    const auto outer = std::ranges::lower_bound(report.queries, *id, {}, &QueryReport::id);
    if (outer == report.queries.end() || outer->id != *id) return;
    const Figure whole = outer->seconds && before.seconds && after.seconds
                             ? Figure(std::max(*after.seconds, *outer->seconds + *after.seconds - *before.seconds))
                             : std::nullopt;
    outer->core_hours = whole && outer->core_hours && outer->seconds > 0.0
                            ? Figure(*outer->core_hours * *whole / *outer->seconds)
                            : std::nullopt;
    outer->seconds = whole;
    outer->seconds_range.reset();
    if (whole && after.seconds_range) {
      const double rest = *whole - *after.seconds;
      outer->seconds_range = Range{rest + after.seconds_range->low, rest + after.seconds_range->high};
    }
    const bool failed_with_it = is_failure(before.outcome) && is_failure(outer->outcome);
    if (failed_with_it || (!is_failure(outer->outcome) && after.outcome != Outcome::ok)) {
      outer->outcome = after.outcome;
      outer->limits.clear();
      outer->findings = {{.kind = std::string(nested_kind),
                          .text = message("Query {} runs inside this one, and decides its outcome.", after.id)}};
    }
    id = outer->parent;
  }
}

}  // namespace

bool has_inner_queries(const QueryReport& query) {
  return std::ranges::contains(query.findings, nested_kind, &Finding::kind);
}

double serial_share(const std::vector<QueryReport>& queries) {
  std::vector<Range> spans;
  for (const QueryReport& query : queries) {
    if (!query.parent && (!query.stages.empty() || has_inner_queries(query)) && query.start && query.seconds)
      spans.push_back({*query.start, *query.start + *query.seconds});
  }
  std::ranges::sort(spans, {}, &Range::low);
  double summed = 0;
  for (const auto& [from, to] : spans) summed += to - from;
  return summed > 0 ? covered_seconds(std::move(spans)) / summed : 1;
}

void substitute(RunReport& report, QueryReport& old_query, RunReport answer, double share) {
  QueryReport& query = answer.queries.front();
  double before = old_query.seconds.value_or(0);
  for (const StageReport& stage : old_query.stages) {
    if (!old_query.seconds) before = std::max(before, stage.end.value_or(0) - old_query.start.value_or(0));
  }
  const double after = query.seconds.value_or(before);
  const Range range = query.seconds_range.value_or(Range{after, after});
  const Range whole = report.seconds_range.value_or(Range{});
  report.seconds = std::max(after, report.seconds.value_or(0) + share * (after - before));
  report.seconds_range = Range{std::max(range.low, whole.low + share * (range.low - before)),
                               std::max(range.high, whole.high + share * (range.high - before))};
  // The application holds the same executors, for a longer or shorter time.
  if (query.core_hours && old_query.core_hours && before > 0) query.core_hours = *old_query.core_hours * after / before;
  if (report.core_hours && query.core_hours)
    report.core_hours =
        std::max(0.0, *report.core_hours + share * (*query.core_hours - old_query.core_hours.value_or(0)));
  update_outer_queries(report, old_query, query);
  add_totals(report, old_query, -1);
  add_totals(report, query, 1);
  const auto add_notes = [&](std::vector<std::string>& into, const std::vector<std::string>& notes) {
    for (const std::string& note : notes)
      into.push_back(report.queries.size() > 1 ? fmt::format("Query {}: {}", query.id, note) : note);
  };
  add_notes(report.assumptions, answer.assumptions);
  add_notes(report.ignored, answer.ignored);
  const auto version = std::ranges::find(answer.findings, unchecked_version_kind, &Finding::kind);
  if (version != answer.findings.end() && !std::ranges::contains(report.findings, version->kind, &Finding::kind))
    report.findings.push_back(*version);
  report.executors = answer.executors;
  report.cores_per_executor = answer.cores_per_executor;
  // Each query is simulated on a clock of its own, so only one can have the timeline.
  if (answer.timeline && (!report.timeline || answer.timeline->seconds > report.timeline->seconds))
    report.timeline = answer.timeline;
  old_query = std::move(query);
}

}  // namespace joinscope::app
