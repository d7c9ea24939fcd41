#include "model/advisor/application/tried_proposal.h"

#include <algorithm>
#include <cmath>

#include "model/advisor/diagnosis/diagnosis.h"
#include "model/base/text.h"
#include "model/history/log/observed_stage.h"
#include "model/report/wording.h"

namespace joinscope {
namespace {

constexpr double least_share_saved = 0.04;

double limit_fullness(const Trial& trial) {
  return trial.tightest && trial.tightest->limit > 0 ? trial.tightest->used / trial.tightest->limit : 0;
}

bool keeps_margin(Trial after, const Trial& before) {
  if (fails(after)) return false;
  if (limit_fullness(after) <= limit_fullness(before) * 1.01) return true;
  after.tightest->used *= expected_growth;
  return has_margin(after);
}

void append_sentence(Message& text, const Message& sentence) {
  if (!sentence.empty()) text += text.empty() ? sentence : " " + sentence;
}

double written_files(const RunReport& report) {
  double files = 0;
  for (const QueryReport& query : report.queries) {
    for (const WriteReport& write : query.writes) files += write.files.value_or(0);
  }
  return files;
}

void add_side_effects(TriedProposal& tried, const ProposalRuns& runs, const Trial& before) {
  Message& effects = tried.proposal.side_effects;
  const double old_files = written_files(runs.before);
  const double new_files = written_files(runs.after);
  if (old_files > 0 && new_files > 0 && std::max(new_files / old_files, old_files / new_files) > 1.5)
    append_sentence(
        effects, message("The job then writes {} in place of {}.", plural(new_files, "file"), count_text(old_files)));
  if (!tried.proposal.conf.empty()) append_sentence(effects, "The setting was judged on every query of the job.");
  if (tried.trial.outcome == Outcome::unknown && before.outcome != Outcome::unknown)
    append_sentence(effects, "The input lacks the sizes to prove that the changed job succeeds, so try it first.");
}

// The prediction's gain, taken off the time that the answer shows.
void shift_to_shown(TriedProposal& tried, double predicted_seconds) {
  Trial& trial = tried.trial;
  const double seconds = whole_millis(tried.seconds_before - tried.seconds_saved);
  const double share = seconds / std::max(predicted_seconds, 1e-9);
  trial.seconds = seconds;
  if (trial.seconds_range)
    trial.seconds_range = Range{trial.seconds_range->low * share, trial.seconds_range->high * share};
  for (Figure* figure : {&trial.core_hours, &trial.cost}) {
    if (*figure) **figure *= share;
  }
}

double proposal_demerit(const TriedProposal& tried) {
  const double settings = tried.proposal.conf.empty() ? 1 : 1.08;
  return *tried.trial.seconds * settings * (tried.proposal.question.empty() ? 1 : 1.08);
}

Finding finding_of(const TriedProposal& tried) {
  const Proposal& proposal = tried.proposal;
  Message advice = message("You can {}. The job then takes about {} instead of {}.", proposal.title,
                           seconds_text(*tried.trial.seconds), seconds_text(tried.seconds_before));
  append_sentence(advice, proposal.question);
  append_sentence(advice, proposal.side_effects);
  Cure cure{.seconds = tried.trial.seconds, .pyspark = proposal.pyspark};
  for (const auto& [key, value] : proposal.conf) cure.conf.emplace_back(key, value);
  return {.severity = tried.seconds_saved >= 0.1 * tried.seconds_before ? Severity::warning : Severity::note,
          .kind = proposal.kind,
          .text = proposal.cause,
          .advice = std::move(advice),
          .stage = proposal.stage,
          .seconds_lost = whole_millis(tried.seconds_saved),
          .cure = std::move(cure)};
}

// A finding that the cure removes cannot lose more than the cure gains, unless a cure of its own gains more.
void cap_symptoms(QueryReport& query, const TriedProposal& tried) {
  const auto cured = std::ranges::find(tried.queries, query.id, &CuredQuery::id);
  if (cured == tried.queries.end()) return;
  for (Finding& finding : query.findings) {
    const bool has_cure = finding.cure && finding.cure->seconds && query.seconds;
    const double most = std::max(tried.seconds_saved, has_cure ? *query.seconds - *finding.cure->seconds : 0);
    if (!finding.stage || !(finding.seconds_lost > most)) continue;
    const bool in_its_stage = tried.proposal.stage.value_or(*finding.stage) == finding.stage;
    if (finding.seconds_lost > cured->seconds || (in_its_stage && !cured->kinds.contains(finding.kind)))
      finding.seconds_lost = whole_millis(most);
  }
}

// The same cause as the diagnosis names it, without a cure.
void drop_uncured(std::vector<Finding>& findings, const Proposal& proposal) {
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == proposal.kind && finding.stage == proposal.stage && !finding.cure &&
           finding.severity != Severity::failure;
  });
}

// The gain of a cure for several queries already holds what each of them loses.
void count_once(QueryReport& query, const Proposal& proposal) {
  if (proposal.changes.size() < 2 || !std::ranges::contains(proposal.changes, query.id, &PlanChange::query) ||
      std::ranges::contains(query.stages, proposal.stage, &StageReport::id))
    return;
  const auto same = std::ranges::find(query.findings, proposal.kind, &Finding::kind);
  if (same != query.findings.end()) same->seconds_lost.reset();
}

Recommendation recommendation_of(const TriedProposal& tried) {
  const Proposal& proposal = tried.proposal;
  Message cost = proposal.question;
  append_sentence(cost, proposal.side_effects);
  return {.title = proposal.title,
          .reason = proposal.cause,
          .cost = cost,
          .conf = proposal.conf,
          .sql = proposal.sql,
          .pyspark = proposal.pyspark,
          .trial = tried.trial};
}

}  // namespace

std::optional<TriedProposal> judge_proposal(Proposal proposal, const ProposalRuns& runs) {
  const Trial before = trial_of(runs.before, runs.query);
  TriedProposal tried{.proposal = std::move(proposal), .trial = trial_of(runs.after, runs.query)};
  if (!before.seconds || !tried.trial.seconds || !keeps_margin(tried.trial, before)) return std::nullopt;
  const double predicted = *tried.trial.seconds;
  tried.seconds_before = trial_of(runs.shown, runs.query).seconds.value_or(*before.seconds);
  tried.seconds_saved =
      std::min(*before.seconds - predicted + tried.proposal.seconds_saved, 0.99 * tried.seconds_before);

  double old_seconds = 0;
  double new_seconds = 0;
  for (const QueryReport& query : runs.after.queries) {
    const auto old = std::ranges::find(runs.before.queries, query.id, &QueryReport::id);
    if (old == runs.before.queries.end() || !old->seconds || !query.seconds) continue;
    if (std::abs(*old->seconds - *query.seconds) <= 0.01 * *old->seconds) continue;
    old_seconds += *old->seconds;
    new_seconds += *query.seconds;
    tried.queries.push_back({query.id, *query.seconds});
    for (const Finding& finding : query.findings) tried.queries.back().kinds.insert(finding.kind);
  }
  const bool is_beyond_error = tried.proposal.seconds_saved > 0 || old_seconds >= new_seconds * least_gain;
  if (!is_beyond_error || tried.seconds_saved < std::max(least_seconds_saved, least_share_saved * tried.seconds_before))
    return std::nullopt;
  shift_to_shown(tried, predicted);
  add_side_effects(tried, runs, before);
  return tried;
}

void rank_proposals(std::vector<TriedProposal>& tried) {
  constexpr double nearly = 0.8;
  double saved_otherwise = 0;
  for (const TriedProposal& each : tried) {
    if (!each.proposal.overrules_job) saved_otherwise = std::max(saved_otherwise, each.seconds_saved);
  }
  std::erase_if(tried, [&](const TriedProposal& each) {
    return each.proposal.overrules_job && saved_otherwise > nearly * each.seconds_saved;
  });
  std::ranges::stable_sort(tried, {}, proposal_demerit);
}

void add_proposal_findings(RunReport& report, std::span<const TriedProposal> tried, std::optional<std::int64_t> query) {
  // An answer that is about one query shows that query's findings first.
  const bool is_lone = report.queries.size() == 1 && report.producer != Producer::observed;
  const auto asked = is_lone ? report.queries.begin() : std::ranges::find(report.queries, query, &QueryReport::id);
  std::vector<Finding> found;
  for (const TriedProposal& each : tried) {
    if (std::ranges::contains(found, each.proposal.cause, &Finding::text)) continue;
    found.push_back(finding_of(each));
    drop_uncured(report.findings, each.proposal);
    for (QueryReport& changed : report.queries) {
      drop_uncured(changed.findings, each.proposal);
      cap_symptoms(changed, each);
      count_once(changed, each.proposal);
    }
  }
  if (found.empty()) return;
  std::vector<Finding>& findings = asked != report.queries.end() ? asked->findings : report.findings;
  std::erase_if(findings, [](const Finding& finding) { return finding.kind == "longest_stage"; });
  findings.insert_range(findings.begin(), found);
  sort_findings(findings);
}

void add_proposal_changes(Tuning& tuning, std::span<const TriedProposal> tried, bool has_sql) {
  std::vector<Recommendation> sure;
  std::vector<Recommendation> questions;
  for (const TriedProposal& each : tried) {
    const Proposal& proposal = each.proposal;
    // A worse cure for the same cause is listed only if it is another way: no question, or no setting.
    const auto is_like = [&](const TriedProposal& better) {
      return better.proposal.cause == proposal.cause && better.proposal.conf.size() <= proposal.conf.size() &&
             (better.proposal.question.empty() ||
              (!proposal.question.empty() && better.proposal.title == proposal.title));
    };
    if (std::none_of(tried.data(), &each, is_like))
      (proposal.question.empty() ? sure : questions).push_back(recommendation_of(each));
  }
  const auto merge = [&](std::vector<Recommendation>& into, const std::vector<Recommendation>& more) {
    auto from = into.begin();
    for (const Recommendation& change : more) {
      // Whoever gave SQL can use a change to it more readily than DataFrame code.
      if (has_sql && !change.sql) {
        into.push_back(change);
        from = into.end();
        continue;
      }
      // A change to the job's own code goes before a setting that gains about as much.
      const auto slower = std::find_if(from, into.end(), [&](const Recommendation& other) {
        return other.trial.seconds.value_or(0) * least_gain > change.trial.seconds;
      });
      from = into.insert(slower, change) + 1;
    }
  };
  merge(tuning.recommendations, sure);
  merge(tuning.questions, questions);
}

}  // namespace joinscope
