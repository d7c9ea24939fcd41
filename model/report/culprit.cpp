#include "model/report/culprit.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "model/report/stage_evidence.h"

namespace joinscope {
namespace {

// Of equals the last, which is the first to run.
template <class Weight>
std::optional<std::size_t> weightiest_in_stage(std::span<const OutlineNode> nodes, int stage, const Weight& weight) {
  std::optional<std::size_t> best;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (nodes[at].view.stage == stage && (!best || weight(at) >= weight(*best))) best = at;
  }
  return best;
}

bool is_broadcast_exchange(const PlanView& view) { return is_exchange(view) && view.name.contains("Broadcast"); }

double rows_made_per_row(std::span<const OutlineNode> nodes, std::size_t at) {
  const PlanView& view = nodes[at].view;
  if (!is_join(view) && view.name != "Generate") return -1;
  double rows_in = 1;
  for (const OutlineNode& node : nodes) rows_in += node.parent == at ? node.view.rows.value_or(0) : 0;
  return view.rows.value_or(0) / rows_in;
}

}  // namespace

const Finding* leading_finding(const RunReport& report, const QueryReport* query) {
  const Finding* overall = report.findings.empty() ? nullptr : &report.findings.front();
  if (query == nullptr || query->findings.empty()) return overall;
  const Finding& own = query->findings.front();
  const auto weight = [](const Finding& one) {
    return std::tuple(one.severity, one.seconds_lost.value_or(0), one.cure.has_value());
  };
  const bool gives_way = overall != nullptr && own.severity != Severity::failure &&
                         overall->severity != Severity::note && weight(*overall) > weight(own);
  return gives_way ? overall : &own;
}

std::optional<std::size_t> operator_of_stage(std::span<const OutlineNode> nodes, int stage) {
  return weightiest_in_stage(nodes, stage, [&](std::size_t at) {
    const PlanView& view = nodes[at].view;
    return std::pair(is_join(view) && !view.name.starts_with("Broadcast"), nodes[at].depth);
  });
}

std::optional<std::size_t> operator_of(std::span<const OutlineNode> nodes, const Finding& finding,
                                       const QueryReport& query) {
  if (!finding.stage) return std::nullopt;
  const auto join_at = [&](std::size_t at) -> const JoinReport* {
    const auto join = std::ranges::find(query.joins, nodes[at].view.node, &JoinReport::node);
    return is_join(nodes[at].view) && join != query.joins.end() ? &*join : nullptr;
  };
  if (finding.kind == "output_explosion" || finding.kind == "join_order") {
    const auto stage = std::ranges::find(query.stages, *finding.stage, &StageReport::id);
    const StageEvidence* seen = stage == query.stages.end() ? nullptr : stage->evidence.get();
    return weightiest_in_stage(nodes, *finding.stage, [&](std::size_t at) {
      const JoinReport* join = join_at(at);
      return std::pair(seen != nullptr && seen->growth && join != nullptr && join->label == seen->growth->subject,
                       rows_made_per_row(nodes, at));
    });
  }
  if (finding.kind == "nested_loop") {
    return weightiest_in_stage(nodes, *finding.stage, [&](std::size_t at) {
      const JoinReport* join = join_at(at);
      return join != nullptr && compares_all_pairs(join->strategy) ? join->comparisons.value_or(0) : -1;
    });
  }
  if (finding.culprit == Consumer::broadcast || finding.kind == "large_broadcast") {
    const auto sent = weightiest_in_stage(nodes, *finding.stage,
                                          [&](std::size_t at) { return is_broadcast_exchange(nodes[at].view); });
    if (sent && is_broadcast_exchange(nodes[*sent].view)) return sent;
  }
  return operator_of_stage(nodes, *finding.stage);
}

std::optional<std::size_t> culprit_operator(std::span<const OutlineNode> nodes, const QueryReport& query) {
  if (query.findings.empty() || query.findings.front().severity == Severity::note) return std::nullopt;
  return operator_of(nodes, query.findings.front(), query);
}

Figure stage_length(const StageReport& stage) {
  return stage.start && stage.end ? Figure(*stage.end - *stage.start) : std::nullopt;
}

Figure time_share(const StageReport& stage, const QueryReport& query) {
  const Figure length = stage_length(stage);
  if (!length || !(query.seconds > 0.0)) return std::nullopt;
  // The stages of a predicted failure go on past it.
  double whole = *query.seconds;
  for (const StageReport& other : query.stages)
    whole = std::max(whole, other.end.value_or(0) - query.start.value_or(0));
  return std::min(*length / whole, 1.0);
}

}  // namespace joinscope
