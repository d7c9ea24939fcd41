#include "model/advisor/diagnosis/busy_slots.h"
#include "model/advisor/diagnosis/stage_causes.h"
#include "model/history/log/failure.h"
#include "model/report/stage_evidence.h"
#include "tests/logs/log_writer.h"

namespace joinscope::test {
namespace {

std::string first_cause(const std::string& log) {
  const std::vector<Finding> findings = inspected_text(log).queries.at(0).findings;
  return findings.empty() ? "none" : findings.front().kind;
}

// Eight tasks on eight slots, of which the last is `odd`.
std::string with_one(const WrittenTask& odd) {
  LogWriter log;
  log.executors(4).start(8);
  for (int i = 0; i < 7; ++i) log.task({.executor = i / 2});
  return log.task(odd).end();
}

TEST_CASE("an even stage has no finding") { CHECK(first_cause(with_one({.executor = 3})) == "none"); }

TEST_CASE("a long task is explained by its input, its output or neither") {
  CHECK(first_cause(with_one({.took = 20'000, .records = 20'000, .executor = 3})) == "input_skew");
  CHECK(first_cause(with_one({.took = 20'000, .executor = 3, .joined = 5'000'000})) == "output_explosion");
  CHECK(first_cause(with_one({.took = 20'000, .executor = 3})) == "straggler");
  CHECK(first_cause(with_one({.took = 1'500, .executor = 3, .spill = 2'000'000'000})) == "spill");
}

TEST_CASE("the cluster's faults are told from the data's") {
  LogWriter slow;
  slow.executors(4).start(8);
  for (int i = 0; i < 8; ++i) slow.task({.took = i < 6 ? 1000 : 9000, .executor = i / 2});
  CHECK(first_cause(slow.end()) == "slow_host");

  CHECK(
      first_cause(LogWriter().executors(1, 30'000).start(2).task({.launch = 30'000}).task({.launch = 30'000}).end()) ==
      "waiting_for_executors");

  const WrittenTask lost{.took = 9000, .reason = R"({"Reason":"ExecutorLostFailure","Loss Reason":"preempted"})"};
  CHECK(first_cause(LogWriter().executors(1).start(2).task(lost).task({}).task({.launch = 9000}).end()) == "retries");
  CHECK(first_cause(LogWriter().executors(1).start(2).task({}).task({}).end("", 30'000)) == "driver_results");
}

TEST_CASE("a task that is slow to load its code is not blamed on its rows") {
  const RunReport report = inspected_text(with_one({.took = 20'000, .executor = 3, .loading = 18'000}));
  CHECK(report.queries.at(0).findings.at(0).text.contains("18 s on host host3 loading its code"));
}

TEST_CASE("a stage waits for a new executor although the log lists an old one") {
  LogWriter log;
  log.executors(1).executors(1, 30'000).start(2);
  log.task({.launch = 30'000, .executor = 1}).task({.launch = 30'000, .executor = 1});
  const Finding cause = inspected_text(log.end()).queries.at(0).findings.at(0);
  CHECK(cause.kind == "waiting_for_executors");
  CHECK(cause.seconds_lost == 30);
}

TEST_CASE("a long run that fills its slots is told where its work is") {
  CHECK(first_cause(LogWriter().executors(1).start(2).task({.took = 60'000}).task({.took = 60'000}).end()) ==
        "longest_stage");

  const StageReport scan{.label = "scan sales",
                         .task_seconds = 400,
                         .input_bytes = 1e9,
                         .evidence = std::make_shared<const StageEvidence>(StageEvidence{.slots = 8})};
  std::vector stages{scan, scan};
  CHECK(busy_slots(stages, 100).value().kind == "repeated_work");
  CHECK(!busy_slots(stages, 200));
  stages[1].input_bytes = 3e9;
  CHECK(busy_slots(stages, 100).value().kind == "longest_stage");
}

TEST_CASE("a stage does not have too few tasks if another stage fills the other slots") {
  const StageReport half{
      .tasks = 6, .max_task_seconds = 60, .median_task_seconds = 60, .task_seconds = 360, .start = 0, .end = 60};
  QueryReport query{.stages = {half}};
  CHECK(stage_causes(query, half, 12).at(0).kind == "too_few_tasks");
  query.stages.emplace_back(half).id = 1;
  CHECK(stage_causes(query, half, 12).empty());
}

TEST_CASE("too few and too many tasks are named") {
  CHECK(first_cause(LogWriter().executors(10).start(1).task({.took = 60'000}).end()) == "too_few_tasks");
  LogWriter many;
  many.executors(1).start(400);
  for (int i = 0; i < 400; ++i) many.task({.launch = i / 2 * 10, .took = 10});
  CHECK(first_cause(many.end()) == "too_many_tasks");
}

TEST_CASE("a failed run names the guilty join and the limit") {
  const QueryReport collected = inspected("tests/lab/suite/spark-4.1/dirty_users.result_limit.zstd").queries.at(0);
  CHECK(collected.outcome == Outcome::max_result_size);
  CHECK(collected.findings.at(0).text.contains("the broadcast of users for orders JOIN users"));
  CHECK(collected.limits.at(0).limit == 40 * 1024 * 1024);
  CHECK(collected.limits.at(0).broken());

  const QueryReport hashed = inspected("tests/lab/suite/spark-3.5/hash_join_out_of_memory.zstd").queries.at(0);
  CHECK(hashed.outcome == Outcome::executor_oom);
  CHECK(hashed.findings.at(0).text.contains("orders JOIN city on city_id (ShuffledHashJoin)"));
}

TEST_CASE("error messages give their limits") {
  const SparkFailure large = interpret_error("Cannot broadcast the table that is larger than 8.0 GiB: 12.5 GiB.");
  CHECK(large.outcome == Outcome::broadcast_too_large);
  CHECK(large.limit.value_or(LimitReport{}).used == 12.5 * 1024 * 1024 * 1024);
  CHECK(interpret_error("Could not execute broadcast in 300 secs.").limit.value_or(LimitReport{}).limit == 300);
  CHECK(interpret_error("Lost task 1.0: java.lang.OutOfMemoryError: Java heap space").outcome == Outcome::executor_oom);
  CHECK(interpret_error("java.lang.OutOfMemoryError: Java heap space").outcome == Outcome::driver_oom);
  CHECK(interpret_error("Division by zero").outcome == Outcome::failed);
}

}  // namespace
}  // namespace joinscope::test
