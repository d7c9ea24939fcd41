#include "app/what_if/log_input.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "app/inspect/inspect.h"
#include "app/inspect/load_log.h"
#include "app/replay/replay.h"
#include "app/what_if/changed_terms.h"
#include "app/what_if/query_what_if.h"
#include "app/what_if/substitute.h"
#include "formats/plantext/decode_query.h"
#include "model/advisor/diagnosis/diagnosis.h"
#include "model/advisor/diagnosis/run_reports.h"
#include "model/base/conf/cluster.h"
#include "model/base/conf/cluster_check.h"
#include "model/base/conf/cluster_keys.h"
#include "model/base/conf/keys.h"
#include "model/base/conf/planner_keys.h"
#include "model/base/text.h"
#include "model/history/log/application_health.h"
#include "model/history/log/logged_cache.h"
#include "model/history/log/nested_queries.h"
#include "model/history/log/unmodelled.h"
#include "model/history/reconstruct/given_statistics.h"
#include "model/report/nesting.h"
#include "model/report/secrets.h"
#include "model/report/unknown.h"
#include "simulator/replay/logged_hardware.h"

namespace joinscope::app {
namespace {

bool changes_plans(const ConfChange& change) {
  return find_conf_key(change.key) != nullptr && !replay_models(change.key);
}

// Threads of one JVM set the file splits and share cores with its compiler, neither of which a replay can change.
bool changes_threads(const Conf& before, const Conf& after) {
  const Cluster from = cluster_of(before);
  const Cluster to = cluster_of(after);
  return from.local && to.local && from.cores != to.cores;
}

void mark_log_gaps(QueryReport& query, const QueryReport& logged) {
  if (query.outcome != Outcome::ok) return;
  if (logged.outcome == Outcome::incomplete) {
    mark_unknown(query, "The log ends before this query does, so it does not show what stopped the query.",
                 "Use a complete log, or check the end of the driver's log.");
  }
  // One lost task may have been the one with the hot key.
  if (logged.outcome == Outcome::ok && std::ranges::any_of(logged.stages, &StageReport::uncertain)) {
    mark_unknown(query,
                 "The log lacks some tasks. They are assumed to be like the others, so sizes and skew may be far off.",
                 "Use a complete log, or give the tables' sizes and hot keys in a statistics file.");
  }
}

class LogInput final : public Input {
 public:
  explicit LogInput(std::shared_ptr<const ApplicationLog> log)
      : log_(std::move(log)),
        conf_(granted_conf(*log_, log_->queries.size() == 1 ? &log_->queries.front() : nullptr)),
        observed_(diagnosed_log(*log_)),
        stages_(stages_by_query(*log_)) {}

  const Conf& conf() const override { return conf_; }
  Redaction redaction() const override { return log_->redaction; }

  Expected<RunReport> explain(const WhatIf& what_if, const Job& job) const override {
    return report_without_secrets(caught([&] { return log_->redaction.with(what_if.conf); }), [&] {
      or_raise(check_query(*log_, what_if.query));
      const Conf changed = with_settings(conf_, what_if.conf);
      if (check_cluster(conf_)) or_raise(check_cluster(changed));
      std::vector<HintChange> hints;
      hints.reserve(what_if.hints.size());
      for (const std::string& text : what_if.hints) hints.push_back(or_raise(parse_hint(text)));
      check_hints(hints, what_if);
      const bool has_plans =
          std::ranges::any_of(observed_.queries, [&](const QueryReport& query) { return is_chosen(query, what_if); });
      // A replay checks no limit, so growth and a question about headroom need the plan too.
      const bool reconstructs = !hints.empty() || what_if.scale != 1 || what_if.needs_limits ||
                                !what_if.plan_changes.empty() || std::ranges::any_of(what_if.conf, changes_plans) ||
                                changes_threads(conf_, changed);
      // Pasted text has no task to replay.
      if (log_->stages.empty() && !has_plans) return observed_;
      const bool is_replay = !has_plans || !(reconstructs || what_if.statistics || log_->stages.empty());
      RunReport report = is_replay ? replayed(what_if, job) : replanned(what_if, hints, job);
      name_unmodelled_in_log(report, what_if, is_replay);
      state_changed_terms(report, *log_, observed_, what_if);
      return report;
    });
  }

  Application application(const RunReport& report, const WhatIf& what_if) const override {
    std::vector<const QueryReport*> longest;
    for (const QueryReport& query : report.queries) {
      const bool ran = observed(query.id).outcome == Outcome::ok || !is_event_log(*log_);
      if (ran && !is_failure(query.outcome) && query.seconds && is_chosen(observed(query.id), what_if) &&
          !native_engine(*find_query(*log_, query.id)))
        longest.push_back(&query);
    }
    // The answer must still come at once.
    constexpr std::size_t most_queries = 100;
    std::ranges::stable_sort(longest, std::ranges::greater{}, &QueryReport::seconds);
    longest.resize(std::min(longest.size(), most_queries));
    std::ranges::sort(longest, {}, &QueryReport::id);
    std::vector<Expected<const ReconstructedQuery*>> plans(longest.size());
    tbb::parallel_for(0UZ, longest.size(), [&](std::size_t at) {
      plans[at] = caught([&] { return &reconstructed(longest[at]->id, what_if).reconstructed(); });
    });
    const double slots = cluster_of(with_settings(conf_, what_if.conf)).total_slots();
    Application whole{.report = report, .slots = slots, .log = log_.get()};
    for (std::size_t at = 0; at < longest.size(); ++at) {
      if (plans[at]) whole.queries.push_back({*longest[at], (*plans[at])->plan(Guess::expected).plan, *plans[at]});
    }
    return whole;
  }

 private:
  struct Reconstruction {
    std::mutex mutex;
    std::optional<QueryWhatIf> query;
  };

  bool is_asked_for(const QueryReport& query, const WhatIf& what_if) const {
    return !what_if.query || is_part_of(*log_, query.id, *what_if.query);
  }

  // A command that ran no stage has nothing to plan, and nor has one that left its work to the queries inside it.
  bool is_chosen(const QueryReport& query, const WhatIf& what_if) const {
    const QueryReport* outer = parent_of(observed_, query);
    const bool ran_elsewhere = has_inner_queries(query) || (outer != nullptr && query.outcome == Outcome::ok);
    return is_asked_for(query, what_if) &&
           (!query.stages.empty() ||
            (!ran_elsewhere && (!query.joins.empty() || !query.shuffles.empty() || !query.writes.empty())));
  }

  // What the job and the user asked for. `conf_` also sets a count of executors that neither may have named.
  Conf requested_conf(const WhatIf& what_if, bool is_replay) const {
    Conf conf = conf_of(*log_);
    if (conf_.is_set(keys::executor_cores))
      or_raise(conf.set(keys::executor_cores.name, std::to_string(conf_[keys::executor_cores])));
    for (const auto& [key, value] : what_if.conf) {
      // A replay takes a new count of executors under any master.
      if (!is_replay || key != keys::executor_instances.name) or_raise(conf.set(key, value));
    }
    return conf;
  }

  void name_unmodelled_in_log(RunReport& report, const WhatIf& what_if, bool is_replay) const {
    std::vector<std::string> sentences = cluster_remarks(requested_conf(what_if, is_replay));
    for (const LoggedQuery& query : log_->queries) {
      const auto engine = is_chosen(observed(query.id), what_if) ? native_engine(query) : std::nullopt;
      if (!engine || !is_event_log(*log_)) continue;
      sentences.push_back(
          fmt::format("{} is not modelled. Its logged tasks can be replayed on other executors, but no time is "
                      "predicted for a new plan.",
                      *engine));
      break;
    }
    const auto excludes_rules = [](const LoggedQuery& query) {
      return query.conf.contains(std::string(keys::excluded_rules.name));
    };
    if (conf_.is_set(keys::excluded_rules) || std::ranges::any_of(log_->queries, excludes_rules) ||
        std::ranges::contains(what_if.conf, keys::excluded_rules.name, &ConfChange::key)) {
      sentences.push_back(
          fmt::format("{} is modelled only in part: the plans in a log are already optimized, and joinscope cannot "
                      "undo a rule that ran.",
                      keys::excluded_rules.name));
    }
    sentences.append_range(unmodelled_settings(*log_, what_if.query));
    std::erase_if(sentences,
                  [&](const std::string& sentence) { return std::ranges::contains(report.ignored, sentence); });
    report.ignored.append_range(sentences);
  }

  void name_announced_heaps(RunReport& report, const WhatIf& what_if) const {
    for (const auto* key : {&keys::driver_memory, &keys::executor_memory}) {
      if (!conf_.is_set(*key) || log_->conf.contains(std::string(key->name)) ||
          std::ranges::contains(what_if.conf, key->name, &ConfChange::key))
        continue;
      report.assumptions.push_back(fmt::format("The log does not set {}. Its block managers show a heap of about {}.",
                                               key->name, bytes_text(static_cast<double>(conf_[*key]))));
    }
  }

  const QueryReport& observed(std::int64_t id) const {
    return *std::ranges::lower_bound(observed_.queries, id, {}, &QueryReport::id);
  }

  const QueryWhatIf& reconstructed(std::int64_t id, const WhatIf& what_if) const {
    std::unique_lock lock(mutex_);
    Reconstruction& entry = reconstructed_[{id, what_if.statistics.get()}];
    lock.unlock();
    const std::scoped_lock making(entry.mutex);
    if (!entry.query)
      entry.query.emplace(formats::decode_query(*log_, *find_query(*log_, id), stages_.at(id), what_if.statistics),
                          observed(id));
    return *entry.query;
  }

  void check_hints(std::span<const HintChange> hints, const WhatIf& what_if) const {
    for (const HintChange& hint : hints) {
      std::set<std::string> sides;
      bool matches = false;
      for (const QueryReport& query : observed_.queries) {
        if (!is_chosen(query, what_if) || query.joins.empty()) continue;
        const PlanPtr& plan = reconstructed(query.id, what_if).reconstructed().plan(Guess::expected).plan;
        matches |= with_hint(plan, hint) != plan;
        sides.insert_range(join_sides(*plan));
      }
      if (matches) continue;
      raise(fmt::format("no join has \"{}\" as one side", hint.tables),
            sides.empty() ? "the log has no join to hint" : fmt::format("name one of: {}", fmt::join(sides, "; ")),
            {log_->source});
    }
  }

  RunReport replayed(const WhatIf& what_if, const Job& job) const {
    RunReport report = or_raise(replay(*log_, what_if, job));
    report.assumptions.insert(report.assumptions.begin(),
                              "The logged tasks were replayed, and their plans were not changed.");
    if (what_if.conf.empty() && what_if.scale == 1) add_fidelity(report, what_if, job);
    return report;
  }

  void add_fidelity(RunReport& report, const WhatIf& what_if, const Job& job) const {
    const Calibration calibration = on_logged_hardware(what_if.calibration);
    std::vector<const QueryReport*> chosen;
    for (const QueryReport& query : observed_.queries) {
      if (is_chosen(query, what_if)) chosen.push_back(&query);
    }
    std::vector<Expected<std::optional<std::string>>> differences(chosen.size());
    tbb::parallel_for(0UZ, chosen.size(), [&](std::size_t at) {
      differences[at] = reconstructed(chosen[at]->id, what_if).difference(calibration, job);
      job.raise_if_stopped();
    });
    const std::size_t all = chosen.size();
    std::size_t same = 0;
    for (std::size_t at = 0; at < all; ++at) {
      const QueryReport& query = *chosen[at];
      const auto& difference = differences[at];
      if (difference && !*difference) ++same;
      if (!difference)
        report.assumptions.push_back(fmt::format("Query {} cannot be planned again, so it is shown as logged: {}.",
                                                 query.id, difference.error().message));
      else if (*difference)
        report.assumptions.push_back(
            fmt::format("When query {} is planned again with its own settings, its plan differs from the {}: {}. {}",
                        query.id, report.is_pasted ? "text" : "log", **difference, likely_reason(query.id, what_if)));
    }
    if (all > 0)
      report.assumptions.push_back(
          fmt::format("When they are planned again with their own settings, {} of {} queries {}joins and exchanges.",
                      same, all, report.is_pasted ? "give the pasted " : "that ran stages give the logged "));
  }

  std::string likely_reason(std::int64_t id, const WhatIf& what_if) const {
    const bool is_vendor =
        conf_.platform() != Platform::apache || log_->spark_version.contains('-') ||
        std::ranges::any_of(log_->conf, [](const auto& entry) { return entry.first.starts_with("spark.rapids."); });
    if (is_vendor) return "It was planned by a vendor's version of Spark, which has its own rules.";
    if (!reconstructed(id, what_if).reconstructed().physical.opaque.empty())
      return "It has operators that are not modelled.";
    return observed(id).outcome != Outcome::ok ? "It did not finish, so its last plan may not be final."
                                               : "The input lacks the statistics that Spark planned with.";
  }

  std::string statistics_note(const Scenario& given) const {
    std::set<std::string> matched;
    for (const LoggedQuery& query : log_->queries) {
      for_each_step(outline_plan(*log_, query.final_plan()).root, [&](const LoggedStep& step) {
        if (step.name == "Scan" && given_table(&given, table_name(step)) != nullptr) matched.insert(table_name(step));
      });
    }
    if (matched.empty())
      raise("the statistics describe none of the tables that were read", "name each table as `joinscope inspect` does",
            {log_->source});
    return fmt::format("The given statistics were used for {}.", fmt::join(matched, ", "));
  }

  // What is not planned again: time outside the queries, and jobs with no plan.
  RunReport surroundings(const WhatIf& what_if, const Job& job) const {
    WhatIf hardware = what_if;
    hardware.timeline = false;
    std::erase_if(hardware.conf, [](const ConfChange& change) { return !replay_models(change.key); });
    const bool as_logged = !what_if.needs_application || (hardware.conf.empty() && what_if.scale == 1);
    RunReport report = as_logged ? observed_ : or_raise(replay(*log_, hardware, job));
    std::erase_if(report.queries, [&](const QueryReport& query) { return !is_asked_for(query, what_if); });
    report.producer = Producer::predicted;
    report.logged_seconds.reset();
    report.replayed_seconds.reset();
    if (as_logged) report.seconds = log_->end.value_or(log_->last_event);
    report.seconds_range = Range{report.seconds.value_or(0), report.seconds.value_or(0)};
    std::erase_if(report.findings, [](const Finding& finding) {
      return finding.severity != Severity::failure && finding.kind != lost_executors_kind;
    });
    report.assumptions = {
        fmt::format("Each query was reconstructed from the log and planned again. The rest of the application is {}.",
                    as_logged ? "as logged" : "replayed")};
    if (report.is_pasted) report.assumptions.clear();

    name_announced_heaps(report, what_if);
    if (what_if.statistics) report.assumptions.push_back(statistics_note(*what_if.statistics));

    list_settings(report, what_if.conf);
    report.ignored = with_settings(Conf(), what_if.conf).ignored();
    return report;
  }

  // The logged cluster was at least as fast as its busiest stage shows.
  Calibration on_logged_hardware(Calibration calibration) const {
    std::call_once(hardware_estimated_, [&] { hardware_ = sim::estimate_hardware(std::array{log_.get()}).hardware; });
    for (const auto rate : {&Hardware::disk_bytes_per_second, &Hardware::network_bytes_per_second,
                            &Hardware::storage_bytes_per_second, &Hardware::serving_bytes_per_second}) {
      if (hardware_.*rate > Hardware{}.*rate)
        calibration.hardware.*rate = std::max(calibration.hardware.*rate, hardware_.*rate);
    }
    calibration.hardware.warm_up_seconds = 0;  // the residuals already hold what the logged run paid
    return calibration;
  }

  // A cure leaves the queries that it does not touch as they were logged.
  bool changes_every_query(const WhatIf& what_if) const {
    return what_if.plan_changes.empty() || !what_if.conf.empty() || !what_if.hints.empty() || what_if.scale != 1 ||
           what_if.statistics || !is_event_log(*log_);
  }

  bool is_changed(std::int64_t id, const WhatIf& what_if, const EarlierResults& earlier) const {
    return changes_every_query(what_if) || std::ranges::contains(what_if.plan_changes, id, &PlanChange::query) ||
           ((cache_users().contains(id) || written_tables().is_reader(id)) &&
            reconstructed(id, what_if).reads_any(earlier));
  }

  // The queries that use a cache, and whether each fills one.
  const std::map<std::int64_t, bool>& cache_users() const {
    std::call_once(caches_found_, [&] {
      for (const auto& [identity, uses] : cache_uses(*log_)) {
        for (const LoggedCacheUse& use : uses) cache_users_[use.query] |= use.fills;
      }
    });
    return cache_users_;
  }

  const WrittenTables& written_tables() const {
    std::call_once(tables_found_, [&] { written_tables_.emplace(*log_); });
    return *written_tables_;
  }

  // In the order in which they ran, since each may read what another left.
  EarlierResults earlier_results(const WhatIf& what_if, std::span<const HintChange> hints, const Job& job) const {
    EarlierResults earlier{.tables = &written_tables()};
    const bool may_reread = std::ranges::any_of(observed_.queries, [&](const QueryReport& query) {
      return written_tables().is_reader(query.id) && is_asked_for(query, what_if);
    });
    for (const QueryReport& query : observed_.queries) {
      const std::int64_t id = query.id;
      if (what_if.query && id > *what_if.query && !is_asked_for(query, what_if)) continue;
      const bool fills = cache_users().contains(id) && cache_users().at(id);
      const bool writes = may_reread && !query.writes.empty() && written_tables().writers().contains(id);
      // The readers of a query that cannot be planned again find its result as it was logged.
      std::ignore = caught([&] {
        if (!(fills || writes) || !is_changed(id, what_if, earlier)) return;
        if (fills) reconstructed(id, what_if).add_caches(earlier, what_if, hints, job);
        if (writes) reconstructed(id, what_if).add_files(earlier, what_if, hints, job);
      });
    }
    return earlier;
  }

  RunReport replanned(WhatIf what_if, std::span<const HintChange> hints, const Job& job) const {
    RunReport report = surroundings(what_if, job);
    if (what_if.plan_changes.empty()) add_fidelity(report, what_if, job);
    what_if.calibration = on_logged_hardware(what_if.calibration);
    const EarlierResults earlier = earlier_results(what_if, hints, {.stop = job.stop});
    const auto is_planned = [&](std::int64_t id) {
      return is_chosen(observed(id), what_if) && is_changed(id, what_if, earlier);
    };
    const double share = serial_share(report.queries);
    std::vector<Expected<RunReport>> answers(report.queries.size());
    std::atomic<double> done = 0;
    tbb::parallel_for(0UZ, answers.size(), [&](std::size_t at) {
      job.report("planning again", (done += 1) / static_cast<double>(answers.size()));
      const std::int64_t id = report.queries[at].id;
      if (is_planned(id) && reconstructed(id, what_if).difference(what_if.calibration, job))
        answers[at] = reconstructed(id, what_if).explain(what_if, hints, earlier, {.stop = job.stop});
    });
    bool is_timed = true;
    for (std::size_t at = 0; QueryReport& query : report.queries) {
      RunReport answer = or_raise(std::move(answers[at++]));
      if (answer.queries.empty()) {
        if (is_planned(query.id) && query.outcome == Outcome::ok) {
          mark_unknown(query, "This query cannot be planned again, so it is shown as logged, without the change.",
                       "Describe it in a scenario, or run it once with the change.");
        }
        continue;
      }
      is_timed &= answer.queries.front().seconds.has_value();
      if (is_event_log(*log_)) mark_log_gaps(answer.queries.front(), observed(query.id));
      substitute(report, query, std::move(answer), share);
    }
    if (!is_timed) {
      report.seconds = report.core_hours = std::nullopt;
      report.seconds_range.reset();
    }
    return report;
  }

  std::shared_ptr<const ApplicationLog> log_;
  Conf conf_;
  RunReport observed_;
  std::map<std::int64_t, std::vector<const LoggedStage*>> stages_;
  mutable std::once_flag hardware_estimated_;
  mutable Hardware hardware_;
  mutable std::once_flag caches_found_;
  mutable std::map<std::int64_t, bool> cache_users_;
  mutable std::once_flag tables_found_;
  mutable std::optional<WrittenTables> written_tables_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::int64_t, const Scenario*>, Reconstruction> reconstructed_;
};

}  // namespace

InputPtr open_log(std::shared_ptr<const ApplicationLog> log) {
  return std::make_shared<const LogInput>(std::move(log));
}

Expected<InputPtr> open_log(const std::filesystem::path& path, const Job& job) {
  return load_log(path, job).transform(
      [](std::shared_ptr<const ApplicationLog> log) { return open_log(std::move(log)); });
}

}  // namespace joinscope::app
