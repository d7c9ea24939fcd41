#include "model/advisor/diagnosis/diagnosis.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/advisor/diagnosis/stage_causes.h"
#include "model/advisor/diagnosis/write_causes.h"
#include "model/base/text.h"
#include "model/history/log/observed_stage.h"

namespace joinscope {

bool worth_naming(double lost, double whole) { return lost >= std::max(0.1, 0.05 * whole); }

Severity severity_of(double lost, double whole) {
  return lost >= std::max(0.5, 0.15 * whole) ? Severity::warning : Severity::note;
}

std::vector<Finding> time_causes(const QueryReport& query, double whole_seconds, double slots) {
  const bool has_path = std::ranges::any_of(query.stages, &StageReport::critical);
  std::vector<Finding> findings;
  for (const StageReport& stage : query.stages) {
    if (stage.start && stage.end && (stage.critical || !has_path) &&
        worth_naming(*stage.end - *stage.start, whole_seconds / 5))
      findings.append_range(stage_causes(query, stage, slots));
  }
  findings.append_range(write_causes(query, slots));
  // A cause that is small in each stage can be large over all; its worst stage then stands for it.
  std::map<std::string, double> by_kind;
  for (const Finding& finding : findings) by_kind[finding.kind] += finding.seconds_lost.value_or(0);
  sort_findings(findings);
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const double lost = finding.seconds_lost.value_or(0);
    if (!worth_naming(std::max(lost, std::exchange(by_kind[finding.kind], 0)), whole_seconds)) continue;
    finding.severity = severity_of(lost, whole_seconds);
    kept.push_back(std::move(finding));
  }
  return kept;
}

Finding abort_finding(int stage, double seconds) {
  return {.severity = Severity::failure,
          .kind = "failure",
          .text = message("Stage {} runs out of attempts after {}, which fails its job.", stage, seconds_text(seconds)),
          .advice =
              "Check why its tasks fail. spark.task.maxFailures and spark.stage.maxConsecutiveAttempts set the limits.",
          .stage = stage};
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::ranges::greater{}, [](const Finding& finding) {
    return std::pair(finding.severity, finding.seconds_lost.value_or(0));
  });
}

std::vector<Finding> diagnose(const QueryReport& query, double slots) {
  double start = HUGE_VAL;
  double end = 0;
  for (const StageReport& stage : query.stages) {
    start = std::min(start, stage.start.value_or(start));
    end = std::max(end, stage.end.value_or(end));
  }
  std::vector<Finding> findings = limit_causes(query);
  if (query.aborted_stage) findings.push_back(abort_finding(*query.aborted_stage, query.seconds.value_or(0)));
  // A query that fails never spends the time of its later stages.
  if (!std::ranges::contains(findings, Severity::failure, &Finding::severity))
    findings.append_range(time_causes(query, end - start, slots));
  findings.append_range(row_change_causes(query));
  sort_findings(findings);
  if (!findings.empty() || end <= start) return findings;
  const StageReport& longest = *std::ranges::max_element(query.stages, {}, &StageReport::task_seconds);
  return {{.kind = "longest_stage",
           .text = message("Nothing stands out. The most task time goes to stage {} ({}), which takes {}.", longest.id,
                           longest.label, seconds_text(longest.end.value_or(0) - longest.start.value_or(0))),
           .stage = longest.id}};
}

}  // namespace joinscope
