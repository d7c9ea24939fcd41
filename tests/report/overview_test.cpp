#include <catch2/catch_test_macros.hpp>

#include "formats/report/html.h"
#include "formats/report/svg_charts.h"
#include "model/report/answer.h"
#include "model/report/culprit.h"
#include "model/report/task_lanes.h"

namespace joinscope {
namespace {

// Ten joins in one stage, of which the third from the bottom multiplies its rows.
RunReport exploding_log() {
  PlanView plan{.name = "Scan", .stage = 1, .rows = 100};
  for (int join = 1; join <= 10; ++join) {
    plan = {.name = "BroadcastHashJoin",
            .node = join,
            .stage = 1,
            .rows = join < 3 ? 100 : 1e6,
            .inputs = {plan, {.name = "Scan", .stage = 0, .rows = 5}}};
  }
  const Finding cause{.severity = Severity::warning, .kind = "output_explosion", .text = "It explodes.", .stage = 1};
  return {.producer = Producer::observed,
          .seconds = 20,
          .queries = {{.id = 0, .seconds = 1}, {.id = 1, .seconds = 9, .findings = {cause}, .final_plan = plan}},
          .findings = {{.kind = "driver_planning", .text = "The driver plans."}}};
}

}  // namespace

TEST_CASE("of the joins in a stage, the culprit is the one that multiplies rows") {
  const QueryReport query = exploding_log().queries[1];
  const std::vector<OutlineNode> nodes = outline(*query.final_plan);
  CHECK(nodes.at(culprit_operator(nodes, query).value()).view.node == 3);
}

TEST_CASE("of two causes that cost as much, a report leads with the cured one, and has its long code once, folded") {
  RunReport report = exploding_log();
  Finding cured = report.queries[1].findings.front();
  cured.text = "The order is costly.";
  cured.cure = {.pyspark = "first_line()" + std::string(20, '\n') + "last_line()"};
  report.findings = {cured};
  const formats::Drawn drawn{&report, &report.queries[1]};
  const std::string html = formats::html_page(answer(report), {&drawn, 1});
  CHECK(html.find("The order is costly.") < html.find("It explodes."));
  CHECK(html.find("<details>") < html.find("first_line()"));
  CHECK(html.find("first_line()") == html.rfind("first_line()"));
}

TEST_CASE("a report leads with the cause, and a long chain of joins is drawn narrow") {
  const RunReport report = exploding_log();
  const formats::Drawn drawn{&report, &report.queries[1]};
  const std::string html = formats::html_page(answer(report), {&drawn, 1});
  CHECK(html.find("It explodes.") < html.find("<svg"));
  CHECK(html.find("It explodes.") < html.find("The driver plans."));
  const std::string svg = formats::plan_svg(*drawn.query);
  CHECK(std::stoi(svg.substr(svg.find("width=\"") + 7)) < 900);
}

TEST_CASE("lanes have the executors in the order of their numbers") {
  const TaskLanes lanes({1, {{.name = "10", .slots = 2}, {.name = "2", .slots = 2}, {.name = "driver", .slots = 1}}});
  CHECK(lanes.first_slot(2) == 0);
  CHECK(lanes.first_slot(1) == 1);
  CHECK(lanes.first_slot(0) == 3);
}

}  // namespace joinscope
