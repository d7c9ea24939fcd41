#include <fmt/format.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "app/explain/input.h"
#include "app/files/files.h"
#include "app/files/scratch_folder.h"
#include "app/scenario/load.h"

// A fact table and its dimensions. Each expected value follows from the tables by arithmetic.
namespace joinscope {
namespace {

// A calendar of 100 years of 100 days. Sales use only years 51 to 60, with 100,000 rows in one file for each day.
constexpr std::string_view typed_days = R"({"rows": 10000, "columns": {
  "day": {"type": "int", "unique": true, "min": 1, "max": 10000},
  "year": {"type": "int", "min": 1, "max": 100, "sorted": true}, "weekday": {"type": "int", "min": 1, "max": 10}}})";

QueryReport star_report(std::string_view sql, std::string_view conf = "{}", std::string_view days = typed_days,
                        const std::filesystem::path& folder = ".") {
  constexpr std::string_view others = R"(
    "sales": {"rows": "100M", "size": "100g", "files": 1000, "partitioned_by": ["day"], "columns": {
      "item": {"type": "int", "min": 1, "max": 5000}, "store": {"type": "int", "min": 1, "max": 50},
      "day": {"type": "int", "min": 5001, "max": 6000}}},
    "items": {"rows": 5000, "columns": {"item": {"type": "int", "unique": true, "min": 1, "max": 5000},
      "name": {"type": "string", "distinct": 4000, "length": 20}, "brand": {"type": "int", "min": 1, "max": 10}}},
    "stores": {"rows": 50, "columns": {"store": {"type": "int", "unique": true, "min": 1, "max": 50},
      "name": {"type": "string", "distinct": 50}, "floors": {"type": "int", "min": 1, "max": 10},
      "region": {"type": "int", "min": 1, "max": 5}}},
    "posts": {"rows": 50000, "columns": {"tags": {"type": "array<string>", "length": 4000}}})";
  const std::string scenario =
      fmt::format(R"({{"conf": {}, "tables": {{"days": {}, {}}}, "sql": "{}"}})", conf, days, others, sql);
  return or_raise(or_raise(app::open_input(or_raise(app::load_scenario_text(scenario, folder))))->explain({}))
      .queries.at(0);
}

Catch::Approx within_2_percent(double value) { return Catch::Approx(value).epsilon(0.02); }

}  // namespace

TEST_CASE("dynamic partition pruning changes the tasks of a scan, but not the rows of its join") {
  const std::string sql = "SELECT store FROM sales JOIN days USING (day) WHERE weekday = 3";
  const QueryReport pruned = star_report(sql);
  const QueryReport whole = star_report(sql, R"({"spark.sql.optimizer.dynamicPartitionPruning.enabled": false})");
  CHECK(pruned.rows.value() == within_2_percent(1e7));
  CHECK(whole.rows.value() == within_2_percent(1e7));
  CHECK(pruned.stages.back().tasks == 100);
  CHECK(whole.stages.back().tasks == 1000);
}

TEST_CASE("a bloom filter and partition pruning each select once from one scan") {
  const QueryReport report = star_report(
      "SELECT /*+ BROADCAST(days) */ store FROM sales JOIN days USING (day) JOIN items USING (item) "
      "WHERE brand = 3 AND weekday = 3",
      R"({"spark.sql.autoBroadcastJoinThreshold": -1,
          "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold": "1m"})");
  CHECK(report.rows.value() == within_2_percent(1e6));
  for (const ShuffleReport& shuffle : report.shuffles) CHECK(shuffle.records.value() < 2e6);
  for (const StageReport& stage : report.stages) CHECK(stage.tasks < 1000);
}

TEST_CASE("a filter on a sorted column of a dimension selects one range of its keys") {
  const auto rows_where = [](const std::string& condition) {
    return star_report("SELECT store FROM sales JOIN days USING (day) WHERE " + condition).rows.value();
  };
  CHECK(rows_where("year = 55") == within_2_percent(1e7));
  CHECK(rows_where("year = 55 AND weekday = 3") == within_2_percent(1e6));
  CHECK(rows_where("year BETWEEN 41 AND 52") == within_2_percent(2e7));
  CHECK(rows_where("year = 20") < 1);
}

TEST_CASE("a filter on a measured dimension selects the very keys that a typed fact table lists") {
  const app::ScratchFolder folder;
  std::string csv = "day,holiday\n";
  for (int day = 1; day <= 10000; ++day) csv += fmt::format("{},{:d}\n", day, day == 17 || day == 5500 || day == 5900);
  or_raise(app::write_file(folder.path() / "days.csv", csv));
  const QueryReport report = star_report(
      "SELECT store FROM sales JOIN days USING (day) WHERE holiday = 1", "{}",
      R"({"path": "days.csv", "format": "csv", "options": {"header": true, "inferSchema": true}})", folder.path());
  CHECK(report.rows.value() == within_2_percent(200'000));
}

TEST_CASE("a map task sends only the groups of the table partitions that it reads") {
  const auto sent = [](std::string_view sql) { return star_report(sql).shuffles.back().records.value(); };
  // Each of the 1,000 tasks reads one day, and sees all 50 stores.
  CHECK(sent("SELECT count(*) FROM sales GROUP BY day, store") == within_2_percent(50'000));
  CHECK(sent("SELECT count(*) FROM sales JOIN days USING (day) GROUP BY weekday, store") == within_2_percent(50'000));
  CHECK(sent("SELECT count(*) FROM sales GROUP BY store") == within_2_percent(50'000));
}

TEST_CASE("after a shuffle by a dimension's key, a group of its columns is in no more tasks than it has keys") {
  const auto sent = [](std::string_view sql) {
    return star_report(sql, R"({"spark.sql.autoBroadcastJoinThreshold": -1, "spark.sql.adaptive.enabled": false})")
        .shuffles.back()
        .records.value();
  };
  CHECK(sent("SELECT count(*) FROM sales JOIN stores USING (store) GROUP BY name") == within_2_percent(50));
  // Each of the 10 brands has 500 items, which reach 184 of the 200 tasks. The model counts uneven tasks as a few
  // fewer.
  CHECK(sent("SELECT count(*) FROM sales JOIN items USING (item) GROUP BY brand") == Catch::Approx(1840).epsilon(0.05));
  CHECK(sent("SELECT count(*) FROM sales JOIN items USING (item) GROUP BY store") ==
        Catch::Approx(200 * 50).epsilon(0.05));
}

TEST_CASE("columns that a dimension's key decides add no groups") {
  CHECK(star_report("SELECT count(*) FROM sales s JOIN items i ON s.item = i.item JOIN days USING (day) "
                    "GROUP BY substr(name, 1, 8), s.item, weekday")
            .rows.value() == within_2_percent(5000 * 10));
}

TEST_CASE("a filtered dimension gives its join no more groups than it has rows") {
  // 10 of the 50 stores are left, and hardly two of them share one of the 500 pairs of a name and a height.
  const double groups =
      star_report("SELECT count(*) FROM sales JOIN stores USING (store) WHERE region = 3 GROUP BY name, floors")
          .rows.value();
  CHECK(groups >= 9);
  CHECK(groups <= 11);
}

TEST_CASE("tasks whose table partitions a join has emptied send no groups") {
  const QueryReport report =
      star_report("SELECT count(*) FROM sales JOIN days USING (day) WHERE weekday = 3 GROUP BY store",
                  R"({"spark.sql.optimizer.dynamicPartitionPruning.enabled": false})");
  CHECK(report.shuffles.back().records.value() == within_2_percent(100 * 50));
}

TEST_CASE("each grouping set of a rollup sends the groups of its own keys") {
  const QueryReport report = star_report("SELECT count(*) FROM sales GROUP BY ROLLUP (store, day)");
  CHECK(report.shuffles.back().records.value() == within_2_percent(1000 * (50 + 50 + 1)));
}

TEST_CASE("a calendar that a subquery cuts down still selects the very keys") {
  const app::ScratchFolder folder;
  std::string csv = "day,week\n";
  for (int day = 1; day <= 50000; ++day) csv += fmt::format("{},{}\n", day, day / 10);
  or_raise(app::write_file(folder.path() / "days.csv", csv));
  const QueryReport report = star_report(
      "SELECT store FROM sales JOIN days USING (day) WHERE week IN (SELECT week FROM days WHERE day IN (5105, 5505))",
      "{}", R"({"path": "days.csv", "format": "csv", "options": {"header": true, "inferSchema": true}})",
      folder.path());
  CHECK(report.rows.value() == within_2_percent(20 * 100'000));
}

TEST_CASE("made-up lists compress about twofold") {
  const ShuffleReport shuffle = star_report("SELECT /*+ REPARTITION(4) */ tags FROM posts").shuffles.at(0);
  const double ratio = shuffle.data_size.value() / shuffle.bytes.value();
  CHECK(ratio > 1.3);
  CHECK(ratio < 3);
}

}  // namespace joinscope
