// A Fix is printed only if the predictor has tried it on this plan, and it helps.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <filesystem>

#include "app/inspect/inspect.h"
#include "app/scenario/load.h"
#include "app/tune/apply.h"
#include "app/tune/cure.h"
#include "app/tune/tune.h"

namespace joinscope {
namespace {

QueryReport with_cures(const app::InputPtr& input, const app::WhatIf& what_if = {}) {
  RunReport report = or_raise(input->explain(what_if));
  app::add_cures(report, input, what_if);
  return report.queries.at(0);
}

app::InputPtr parcels(std::string_view sql, std::string_view storage = R"("size": "60g")") {
  const std::string text = fmt::format(
      R"({{"conf": {{"spark.executor.instances": 12, "spark.executor.cores": 4, "spark.executor.memory": "8g",
                     "spark.driver.memory": "4g"}},
           "tables": {{
             "parcels": {{"rows": "900M", {}, "columns": {{"id": "bigint unique",
               "sender": {{"type": "bigint", "distinct": "150M"}}, "note": {{"type": "string", "length": 50}}}}}},
             "senders": {{"rows": "150M", "size": "5g", "columns": {{"id": "bigint unique",
               "name": {{"type": "string", "length": 40}}}}}}}},
           "sql": "{}"}})",
      storage, sql);
  return or_raise(app::open_input(or_raise(app::load_scenario_text(text, ".", "parcels.json", {}))));
}

// Makes the change as a user would, and predicts again.
QueryReport after(const Cure& cure, app::InputPtr input) {
  app::WhatIf what_if{.hints = cure.hints};
  for (const auto& [key, value] : cure.conf) what_if.conf.push_back({key, value});
  if (!cure.rewrites.empty()) input = or_raise(app::apply_rewrites(input, what_if, cure.rewrites)).input;
  return or_raise(input->explain(what_if)).queries.at(0);
}

}  // namespace

TEST_CASE("no printed Fix leaves the prediction as bad as it was") {
  std::vector<std::filesystem::path> inputs;
  for (const char* folder : {"scenarios", "scenarios/field"}) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".json" && !file.path().string().contains("schema")) inputs.push_back(file.path());
    }
  }
  for (const char* log : {"dirty_users.result_limit", "hash_join_out_of_memory"})
    inputs.emplace_back(fmt::format("tests/lab/suite/spark-4.1/{}.zstd", log));
  int fixes = 0;
  for (const std::filesystem::path& path : inputs) {
    CAPTURE(path);
    const app::InputPtr input = or_raise(app::open_input(path));
    const QueryReport before = with_cures(input);
    for (const Finding& finding : before.findings) {
      if (!finding.cure) continue;
      ++fixes;
      const QueryReport cured = after(*finding.cure, input);
      CHECK(cured.outcome == Outcome::ok);
      if (finding.seconds_lost) CHECK(*cured.seconds * 1.15 <= *before.seconds);
      if (finding.kind == "limit_close") CHECK(cured.findings.at(0).text != finding.text);
    }
  }
  CHECK(fixes >= 10);
}

TEST_CASE("a task count that the query or the files fix is named, and no setting is offered for it") {
  const auto check = [](const app::InputPtr& input, std::string_view reason) {
    const Finding cause = with_cures(input).findings.at(0);
    CAPTURE(cause.text, cause.advice);
    CHECK(cause.kind == "too_few_tasks");
    CHECK(cause.text.contains(reason));
    CHECK_FALSE(cause.advice.contains("spark."));
  };
  check(parcels("SELECT * FROM senders s LEFT JOIN (SELECT * FROM parcels LIMIT 900000) p ON s.id = p.sender"),
        "LIMIT");
  check(parcels("SELECT /*+ REPARTITION(1) */ * FROM parcels"), "repartition(1)");
  check(parcels("SELECT /*+ COALESCE(2) */ * FROM parcels"), "coalesce(2)");
  check(parcels("SELECT id, row_number() OVER (ORDER BY sender) FROM parcels"), "no PARTITION BY");
  check(parcels("SELECT * FROM parcels", R"("size": "60g", "format": "csv", "files": 3, "splittable": false)"), "gzip");
}

TEST_CASE("too few shuffle partitions are cured by more") {
  const Finding cause = with_cures(parcels("SELECT * FROM parcels p JOIN senders s ON p.sender = s.id"),
                                   {.conf = {{"spark.sql.shuffle.partitions", "4"}}})
                            .findings.at(0);
  REQUIRE(cause.cure);
  CHECK(cause.cure->conf.at(0).first == "spark.sql.shuffle.partitions");
}

TEST_CASE("a broadcast that NOT IN forces is not blamed on the threshold") {
  const QueryReport query =
      with_cures(parcels("SELECT count(*) FROM parcels WHERE sender NOT IN (SELECT id FROM senders)"));
  REQUIRE(is_failure(query.outcome));
  CHECK(query.findings.at(0).text.contains("NOT IN always broadcasts"));
  CHECK(query.findings.at(0).advice.contains("NOT EXISTS"));
  CHECK_FALSE(query.findings.at(0).advice.contains("hreshold"));
}

TEST_CASE("a hinted broadcast that fails is cured by dropping the hint") {
  const Finding cause =
      with_cures(parcels("SELECT /*+ BROADCAST(s) */ * FROM parcels p JOIN senders s ON p.sender = s.id"))
          .findings.at(0);
  REQUIRE(cause.cure);
  CHECK(cause.cure->rewrites == std::vector<std::string>{"drop-hints"});
}

TEST_CASE("a Fix for a limit that is close moves the query away from that limit") {
  const std::string text =
      R"json({"conf": {"spark.executor.instances": 20, "spark.executor.cores": 4, "spark.executor.memory": "8g",
                   "spark.driver.memory": "4g"},
          "tables": {"a": {"rows": "1B", "columns": {"k": {"type": "bigint", "distinct": "50M", "nulls": "40%"},
                                                     "ts": "timestamp", "v": {"type": "string", "length": 50}}},
                     "b": {"rows": "50M", "columns": {"k": "bigint unique", "lo": "timestamp", "hi": "timestamp",
                                                      "n": {"type": "string", "length": 80}}}},
          "sql": ["SELECT /*+ BROADCAST(x) */ * FROM a JOIN",
                  "(SELECT k, explode(split(n, ' ')) w FROM b LIMIT 5000000) x USING (k)"]})json";
  const app::InputPtr input = or_raise(app::open_input(or_raise(app::load_scenario_text(text, "."))));
  const QueryReport before = with_cures(input);
  const auto close = std::ranges::find(before.findings, "limit_close", &Finding::kind);
  REQUIRE(close != before.findings.end());
  CHECK((!close->cure || !std::ranges::contains(after(*close->cure, input).findings, close->kind, &Finding::kind)));
}

TEST_CASE("explain, inspect and tune give the same cause and the same cure") {
  const std::string log = "tests/lab/suite/spark-4.1/dirty_users.result_limit.zstd";
  const app::InputPtr input = or_raise(app::open_input(log));
  const Finding inspected = or_raise(app::inspect(log)).queries.at(0).findings.at(0);
  REQUIRE(inspected.cure);
  for (const Finding& other : {with_cures(input).findings.at(0), or_raise(app::tune({input})).cause.value()}) {
    CHECK(other.text == inspected.text);
    CHECK(other.advice == inspected.advice);
  }
}

TEST_CASE("a cause with a large gain of its own comes before a small gain in the same stage") {
  const auto input = or_raise(app::open_input(or_raise(app::load_scenario_text(R"({
    "conf": {"spark.executor.instances": 30, "spark.executor.cores": 4, "spark.executor.memory": "8g"},
    "tables": {
      "calls": {"rows": "8M", "size": "160m", "columns": {"at": {"type": "bigint", "min": 0, "max": 999999999}}},
      "rates": {"rows": 40000, "size": "1m", "columns": {
        "opens": {"type": "bigint", "unique": true, "min": 0, "max": 999975000},
        "closes": {"type": "bigint", "unique": true, "min": 24999, "max": 999999999}}}},
    "sql": "SELECT * FROM calls c JOIN rates r ON c.at BETWEEN r.opens AND r.closes"})",
                                                                               "."))));
  const QueryReport query = with_cures(input);
  CHECK(query.findings.at(0).kind == "nested_loop");
  CHECK(query.findings.at(1).kind == "too_few_tasks");
  CHECK(query.findings.at(1).cure);
}

}  // namespace joinscope
