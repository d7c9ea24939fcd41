#include "app/validate/validate.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/files/scratch_folder.h"
#include "app/generate/generate.h"
#include "app/inspect/inspect.h"
#include "app/profile/profile.h"
#include "app/run/run.h"
#include "app/scenario/load.h"
#include "app/spark/spark.h"
#include "executor/scan/format_readers.h"
#include "formats/scenario/scenario.h"
#include "model/base/conf/cluster_check.h"
#include "model/base/conf/keys.h"
#include "model/base/conf/syntax.h"
#include "model/report/comparison/run_diff.h"

namespace joinscope::app {
namespace {

class Validator {
 public:
  Validator(const ValidateRequest& request, const Job& job)
      : request_(request), job_(job), scenario_(request.scenario) {
    scenario_.conf = with_settings(scenario_.conf, request.what_if.conf);
    or_raise(check_cluster(scenario_.conf));
  }

  Validation against_executor() {
    const ScratchFolder folder;
    give_files(folder);
    // A prediction from measured operators would be the executor's own answer.
    const RunReport predicted = predict(or_raise(profile_tables(scenario_, job_)), {.query = request_.what_if.query});
    notes_.emplace_back(
        "The built-in executor uses the same planner as the prediction. It checks rows, bytes and partitions, but only "
        "Spark can check the plan. The prediction uses a profile of the tables, and no measurement of the query.");
    return conclude(predicted, or_raise(run({.scenario = scenario_}, job_)).report, "the executor");
  }

  Validation against_log() {
    RunReport actual = or_raise(inspect(request_.log, {.query = request_.what_if.query}, job_));
    if (request_.what_if.query)
      std::erase_if(actual.queries, [&](const QueryReport& query) { return query.id != request_.what_if.query; });
    const RunReport predicted = predict(or_raise(profile(scenario_, job_)), {.scale = request_.what_if.scale});
    for (const SettingDiff& setting : diff_runs(predicted, actual, {}).conf) {
      if (find_conf_key(setting.key) == nullptr) continue;
      notes_.push_back(fmt::format("{} is {} in the scenario, but {} in the log.", setting.key,
                                   setting.values.a.value_or("unset"), setting.values.b.value_or("unset")));
    }
    const auto version = parse_spark_version(actual.spark_version);
    if (version && version != scenario_.conf.version())
      notes_.push_back(fmt::format("The scenario is for Spark {}, but the log is of {}.",
                                   to_string(scenario_.conf.version()), actual.spark_version));
    return conclude(predicted, actual, "the log");
  }

  Validation against_spark() {
    const std::string master = spark_master(scenario_, request_.master);
    or_raise(scenario_.conf.set(keys::master.name, master));
    or_raise(check_cluster(scenario_.conf));
    const bool is_remote = parse_master(master)->kind == Master::Kind::remote;
    if (is_remote && is_described())
      raise("a cluster cannot read data that is generated here",
            "run `joinscope generate`, copy the tables to the cluster and give their paths");
    const bool is_readable = !is_remote && open_tables();
    const ScratchFolder folder;
    give_files(folder);
    Scenario measured = or_raise(is_readable ? profile(scenario_, job_) : profile_on_spark(scenario_, master, job_));
    const RunReport actual = or_raise(run_on_spark(scenario_, master, job_));
    measured.conf = conf_in_spark(actual);
    notes_.push_back(fmt::format("Spark ran on {}, and the prediction is for that cluster and that version.",
                                 is_remote ? "the given master" : master));
    for (const TablePtr& table : scenario_.tables) {
      if (table->catalog_statistics.size)
        notes_.push_back(
            fmt::format("The size estimate that the scenario gives for {} was not passed to Spark.", table->name));
    }
    return conclude(predict(std::move(measured), {.query = request_.what_if.query}), actual,
                    "Spark " + actual.spark_version);
  }

 private:
  bool is_described() const { return std::ranges::any_of(scenario_.tables, &std::string::empty, &Table::path); }

  // Returns false if some table is for Spark alone to read.
  bool open_tables() {
    const auto needs_spark = [](const TablePtr& table) {
      const bool lacks_reader = table->format != FileFormat::other && exec::reader_of(table->format) == nullptr;
      return table->path.contains("://") || (!table->path.empty() && lacks_reader);
    };
    if (std::ranges::any_of(scenario_.tables, needs_spark)) return false;
    const Scenario files{.conf = Conf(), .tables = scenario_.tables, .statistics = scenario_.statistics, .sql = {"-"}};
    scenario_.tables = or_raise(load_scenario_text(formats::write_scenario(files), {}, "scenario", job_)).tables;
    return true;
  }

  void give_files(const ScratchFolder& folder) {
    const double scale = request_.what_if.scale;
    if (!is_described() && scale != 1)
      raise("a scale factor applies only to generated data, and every table here has files",
            "run `joinscope profile` on the scenario, and scale its output");
    if (!is_described()) return;
    scenario_ = or_raise(generate({.scenario = scenario_, .folder = folder.path(), .scale = scale}, job_));
    notes_.push_back(
        fmt::format("Tables given by statistics were generated at scale {:.3g}, and the prediction is from a profile "
                    "of those files.",
                    scale));
  }

  // The scenario's settings over those of the user's installation.
  Conf conf_in_spark(const RunReport& actual) {
    Conf conf(parse_spark_version(actual.spark_version).value_or(scenario_.conf.version()));
    for (const auto& [key, value] : actual.conf) {
      if (find_conf_key(key) != nullptr && !conf.set(key, value))
        notes_.push_back(fmt::format("Spark's value of {} is not understood.", key));
    }
    for (const auto& [key, value] : scenario_.conf.settings()) {
      if (key == keys::master.name || formats::reaches_spark_job(key, value)) {
        or_raise(conf.set(key, value));
      } else {
        notes_.push_back(key + " was not passed to Spark.");
      }
    }
    return conf;
  }

  RunReport predict(Scenario measured, WhatIf what_if) const {
    what_if.calibration = request_.what_if.calibration;
    return or_raise(or_raise(ScenarioExplainer::open(std::move(measured)))->explain(what_if, job_));
  }

  Validation conclude(const RunReport& predicted, const RunReport& actual, std::string against) {
    Validation validation = validate_run(predicted, actual, request_.tolerance);
    validation.against = std::move(against);
    validation.notes = std::move(notes_);
    validation.notes.append_range(actual.load_report);
    validation.notes.append_range(predicted.ignored);
    return validation;
  }

  const ValidateRequest& request_;
  const Job& job_;
  Scenario scenario_;
  std::vector<std::string> notes_;
};

}  // namespace

Expected<Validation> validate(const ValidateRequest& request, const Job& job) {
  return caught([&] {
    Validator validator(request, job);
    if (request.judge == Judge::spark) return validator.against_spark();
    return request.judge == Judge::log ? validator.against_log() : validator.against_executor();
  });
}

}  // namespace joinscope::app
