#include "app/draft/knobs.h"
#include "gui/kit/cards.h"
#include "gui/kit/table.h"
#include "gui/views/plan_canvas.h"
#include "gui/views/timeline_canvas.h"
#include "model/report/culprit.h"
#include "tests/gui/driver.h"

namespace joinscope::gui {
namespace {

constexpr const char* hot_city = "scenarios/city-orders.json";
constexpr const char* shuffled_log = "tests/lab/suite/spark-4.1/categories.shuffled.zstd";
constexpr const char* adaptive = "spark.sql.adaptive.enabled";

struct Viewer : Driver {
  QString open_view() { return find<QTabWidget>().tabText(find<QTabWidget>().currentIndex()); }
  bool is_shown(const QString& name) {
    return std::ranges::any_of(window.findChildren<QWidget*>(name), &QWidget::isVisible);
  }
  void type_setting(const QString& text) {
    find<QLineEdit>("setting").setText(text);
    press(find<QLineEdit>("setting"), Qt::Key_Return);
  }
  void click_at(QWidget& widget, QPoint point) {
    QTest::mouseClick(&widget, Qt::LeftButton, {}, point);
    settle();
  }
};

}  // namespace

TEST_CASE_METHOD(Viewer, "a log opens on its overview, whose stages sort and show their tasks") {
  open(shuffled_log);
  CHECK(open_view() == "Overview");
  CHECK_FALSE(session.baseline());
  CHECK_FALSE(canvas("Where the time went").spots().empty());
  auto& stages = find<QTableView>("stages");
  const auto first = [&] { return stages.model()->index(0, 0).data().toInt(); };
  const auto& all = session.query()->stages;
  CHECK(first() == std::ranges::max(all, {}, stage_length).id);
  click_at(*stages.horizontalHeader()->viewport(), {15, 8});
  CHECK(first() == all.front().id);

  const QModelIndex last = stages.model()->index(stages.model()->rowCount() - 1, 1);
  for (const QModelIndex& row : {last.siblingAtRow(0), last})
    click_at(*stages.viewport(), stages.visualRect(row).center());
  CHECK(session.selection().stage == all.back().id);
  const QAbstractItemModel& quartiles = *find<QTableView>("quartiles").model();
  CHECK(quartiles.index(0, 5).data() == seconds_label(all.back().max_task_seconds));

  open(hot_city);
  CHECK(open_view() == "Answer");
}

TEST_CASE_METHOD(Viewer, "one button turns a log's query into a scenario that is yet to be saved") {
  open(shuffled_log);
  const std::size_t joins = session.query()->joins.size();
  click("Open as a scenario");
  require_no_fault();
  CHECK(session.report()->producer == Producer::predicted);
  CHECK(session.query()->joins.size() == joins);
  CHECK(open_view() == "Editor");
  CHECK(window.isWindowModified());
  trigger("Undo");
  CHECK(session.report()->producer == Producer::observed);
}

TEST_CASE_METHOD(Viewer, "the answer's fix is copied and applied, and gives the time that it promised") {
  open(hot_city);
  const Figure promised = session.query()->findings.at(0).cure.value().seconds;
  CHECK(shown_text().contains("Cause: Skew"));
  CHECK_FALSE(shown_text().contains("`joinscope"));
  click("Copy");
  CHECK(QApplication::clipboard()->text().contains("BROADCAST(c)"));
  click("Apply");
  CHECK(session.query()->seconds == promised);
  CHECK(shown_text().contains("Baseline: city-orders.json, unchanged"));
  click("reset hint");
  CHECK(strategy() == JoinStrategy::sort_merge);
}

TEST_CASE_METHOD(Viewer, "a fix that is a hint applies to a log") {
  open(shuffled_log);
  const std::string hint = app::knobs_of(session.draft(), session.evaluation()).back().stops.at(1).value;
  const std::string table = hint.substr(hint.find('(') + 1, hint.size() - hint.find('(') - 2);
  session.apply_fix(app::with_fix(session.draft(), {.rewrites = {"broadcast=" + table}}));
  settle();
  require_no_fault();
  CHECK(strategy() == JoinStrategy::broadcast_hash);
}

TEST_CASE_METHOD(Viewer, "the plan marks its culprit, is reached from the finding, and can be searched") {
  open(hot_city);
  click("Show in the plan");
  auto& plan = dynamic_cast<PlanCanvas&>(canvas("Plan graph"));
  CHECK(plan.selected()->name == "SortMergeJoin");
  for (const Canvas::Spot& spot : plan.spots()) CHECK(spot.tip.contains("Cause:") == spot.tip.startsWith("SortMerge"));
  QTest::keyClicks(&find<QLineEdit>("search"), "exchange");
  press(find<QLineEdit>("search"), Qt::Key_Return);
  CHECK(find<QLabel>("matches").text() == "2 of 2");
}

TEST_CASE_METHOD(Viewer, "a log's timeline counts from the start of its query") {
  open(shuffled_log);
  trigger("Timeline");
  auto& timeline = dynamic_cast<TimelineCanvas&>(canvas("Timeline of tasks"));
  REQUIRE(session.query()->start > 0.0);
  CHECK(timeline.span().low == 0);
  CHECK(std::abs(timeline.span().high - *session.query()->seconds) < 1e-6);
  const StageReport longest = std::ranges::max(session.query()->stages, {}, stage_length);
  click(timeline, stage_title(longest));
  CHECK(session.selection().stage == longest.id);
  CHECK(is_shown("quartiles"));
}

TEST_CASE_METHOD(Viewer, "changed controls are marked, and are reset one at a time") {
  const QString skew = "/tables/orders/columns/city_id/hot/1";
  open(hot_city);
  const app::Draft opened = session.draft();
  CHECK_FALSE(is_shown("reset " + skew));
  click(adaptive);
  press(find<QSlider>(skew), Qt::Key_Right);
  type_setting("spark.speculation=true");
  click(QString("reset ") + adaptive);
  CHECK_FALSE(session.draft().conf.contains(adaptive));
  CHECK(is_shown("reset " + skew));
  click("reset spark.speculation");
  click("reset " + skew);
  CHECK(session.draft() == opened);
}

TEST_CASE_METHOD(Viewer, "a mistyped key or value is flagged where it was typed") {
  open(hot_city);
  type_setting("spark.executor.memory=lots");
  CHECK(find<QLabel>("slip").text().contains("lots"));
  type_setting("spark.sql.shufle.partitions=400");
  CHECK(find<QLabel>("slip").text().contains("Did you mean"));
  CHECK(session.draft().conf.empty());
  click("Use that key");
  CHECK(session.draft().conf.at("spark.sql.shuffle.partitions") == "400");
  CHECK_FALSE(is_shown("slip"));
}

TEST_CASE_METHOD(Viewer, "a baseline is named, and goes with its input") {
  open(hot_city);
  click(adaptive);
  click("Pin as baseline");
  CHECK(session.baseline_name() == "city-orders.json with adaptive.enabled = true");
  open("tests/logs/pasted/simple.txt");
  CHECK_FALSE(session.baseline());
  CHECK_FALSE(is_shown("baseline"));
  click("Pin as baseline");
  trigger("Undo");
  CHECK_FALSE(session.pinned());
}

TEST_CASE_METHOD(Viewer, "a cancelled estimate takes its change back, and undo asks for it again") {
  open(hot_city);
  session.change(adaptive, "true");
  trigger("Cancel or leave");
  CHECK_FALSE(session.stale());
  CHECK_FALSE(find<QCheckBox>(adaptive).isChecked());
  trigger("Undo");
  CHECK(session.query()->joins.at(0).skew_split);
}

TEST_CASE_METHOD(Viewer, "a small validation run splits the skew that AQE splits at full size") {
  open(hot_city);
  click(adaptive);
  trigger("Validate");
  click("Run it");
  CHECK(shown_text().contains("skew split"));
  CHECK(shown_text().contains("The prediction agrees"));
}

TEST_CASE_METHOD(OffscreenApplication, "a count in billions is spelled out, and a user's value is not") {
  CHECK(translated(message("{} makes {} rows from {}.", std::string("t_2B"), std::string("5.2B"), std::string("1B"))) ==
        "t_2B makes 5.2 billion rows from 1 billion.");
  CHECK(translated_text("seat = '12B'") == "seat = '12B'");
}

TEST_CASE_METHOD(OffscreenApplication, "long code is folded until the user asks for it, and stays as it was written") {
  const QString code = QString("SELECT 100 s\n").repeated(20) + "FROM t";
  Snippet snippet(code);
  CHECK_FALSE(snippet.findChild<QLabel*>()->text().contains("FROM t"));
  snippet.findChild<QPushButton*>()->click();
  CHECK(snippet.findChild<QLabel*>()->text() == code);
}

}  // namespace joinscope::gui
