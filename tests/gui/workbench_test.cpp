#include "app/draft/knobs.h"
#include "app/overview/task_summary.h"
#include "formats/calibration/calibration_json.h"
#include "gui/kit/code_edit.h"
#include "gui/views/timeline_canvas.h"
#include "gui/views/views.h"
#include "model/report/outline.h"
#include "tests/gui/driver.h"

namespace joinscope::gui {
namespace {

constexpr const char* skewed = "scenarios/city-orders.json";
constexpr const char* threshold = "spark.sql.autoBroadcastJoinThreshold";

constexpr std::string_view tiny_log =
    R"({"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}
{"Event":"SparkListenerApplicationStart","App Name":"<b>nightly</b>","Timestamp":1000}
{"Event":"SparkListenerApplicationEnd","Timestamp":9000}
)";

}  // namespace

TEST_CASE_METHOD(Driver, "a card opens its scenario, the threshold flips the plan, and undo flips it back") {
  click("city-orders");
  REQUIRE(fault().empty());
  CHECK(strategy() == JoinStrategy::sort_merge);
  const QString verdict = find<QWidget>("verdict").accessibleName();
  trigger("Plan");
  for (int step = 0; step < 4; ++step) press(find<QSlider>(threshold), Qt::Key_Right);
  CHECK(strategy() == JoinStrategy::broadcast_hash);
  CHECK(canvas("Plan graph").spots().front().tip.startsWith("BroadcastHashJoin"));
  CHECK(find<QWidget>("verdict").accessibleName() != verdict);

  trigger("Copy as command");
  CHECK(QApplication::clipboard()->text().endsWith("city-orders.json --conf spark.sql.autoBroadcastJoinThreshold=10m"));
  trigger("Undo");
  CHECK(strategy() == JoinStrategy::sort_merge);
  CHECK(find<QSlider>(threshold).value() == 0);
  trigger("Redo");
  CHECK(strategy() == JoinStrategy::broadcast_hash);
}

TEST_CASE_METHOD(Driver, "a newer request voids an older one") {
  open(skewed);
  find<QSlider>(threshold).setValue(8);
  find<QSlider>(threshold).setValue(0);
  bool saw_older = false;
  session.watch(&window, [&] { saw_older |= strategy() != JoinStrategy::sort_merge; });
  settle();
  CHECK_FALSE(saw_older);
  CHECK_FALSE(session.stale());
}

TEST_CASE_METHOD(Driver, "selecting an operator says why it is there and selects its stage") {
  open(skewed);
  trigger("Plan");
  click(canvas("Plan graph"), "SortMergeJoin");
  CHECK(session.selection().stage == session.query()->joins[0].stage);
  CHECK(shown_text().contains("JoinSelection"));
}

TEST_CASE_METHOD(Driver, "changes are saved, and a reopened file gives the same answer") {
  const auto path = write("mine.json", "// mine\n" + app::read_text_file(skewed).value());
  open(path);
  click("spark.sql.adaptive.enabled");
  press(find<QSlider>("/tables/orders/columns/city_id/hot/1"), Qt::Key_Right);
  const Figure seconds = session.query()->seconds;
  CHECK(window.isWindowModified());
  trigger("Save");
  CHECK_FALSE(window.isWindowModified());
  CHECK(app::read_text_file(path)->starts_with("// mine"));

  open("scenarios/range-join.json");
  open(path);
  CHECK(session.query()->seconds == seconds);
  CHECK(session.query()->joins[0].skew_split);
}

TEST_CASE_METHOD(Driver, "a broken file is refused and the work is kept") {
  open(skewed);
  click("spark.sql.adaptive.enabled");
  const app::Draft draft = session.draft();
  const ReportPtr report = session.report();
  for (const char* text : {R"({"tables": {"t": )", "neither JSON nor a log", ""}) {
    open(write("broken.json", text));
    CHECK(find<QLabel>("fault").text().contains("broken.json"));
    CHECK(session.draft() == draft);
    CHECK(session.report() == report);
  }
}

TEST_CASE_METHOD(Driver, "a long load is cancelled and the work is kept") {
  open(skewed);
  std::string log(tiny_log);
  while (log.size() < 50'000'000) log += "{\"Event\":\"com.example.Heartbeat\"}\n";
  window.open({write("long.log", log)});
  REQUIRE(session.background().busy());
  trigger("Cancel or leave");
  CHECK(find<QLabel>("fault").text() == "Cancelled.");
  CHECK(session.draft().path.filename() == "city-orders.json");
}

TEST_CASE_METHOD(Driver, "a slip in the SQL is marked in place, and the last answer stays") {
  open(skewed);
  trigger("Editor");
  auto& sql = dynamic_cast<CodeEdit&>(find<QPlainTextEdit>("sql"));
  sql.moveCursor(QTextCursor::End);
  QTest::keyClicks(&sql, " WHERE amuont > 5");
  sql.commit();
  settle();
  REQUIRE(sql.extraSelections().size() == 1);
  CHECK(sql.extraSelections()[0].cursor.selectedText() == "amuont");
  CHECK(find<QPlainTextEdit>("source").extraSelections().at(0).cursor.selectedText() == "amuont");
  CHECK(strategy() == JoinStrategy::sort_merge);
  trigger("Undo");
  CHECK(fault().empty());
  CHECK_FALSE(sql.toPlainText().contains("amuont"));

  find<QTableWidget>().item(0, 2)->setText("400M");
  settle();
  CHECK(session.query()->rows > 399e6);
}

TEST_CASE_METHOD(Driver, "a log whose partitions AQE merged shows what each task read") {
  open("tests/lab/suite/spark-4.1/clean_users.zstd");
  const std::vector<ShuffleReport> reads = app::reads_after_aqe(*session.evaluation().loaded.log, *session.query());
  REQUIRE(reads.size() == 1);
  const StageReport& reader = *std::ranges::find(session.query()->stages, reads[0].stage, &StageReport::id);
  CHECK(std::ssize(reads[0].partition_bytes) == reader.tasks);
  CHECK(std::ranges::fold_left(reads[0].partition_bytes, 0.0, std::plus()) == reader.shuffle_read_bytes);
  trigger("Partitions");
  CHECK(canvas("Partition sizes").spots().at(0).tip.contains("what each of its tasks read"));
}

TEST_CASE_METHOD(Driver, "a point of a sweep is applied by a click") {
  open(skewed);
  trigger("Sweep");
  CHECK(find<QLabel>("sweep conclusion").text().contains("safe"));
  click(canvas("Sweep"), "broadcast");
  CHECK(strategy() == JoinStrategy::broadcast_hash);
}

TEST_CASE_METHOD(Driver, "every control can be swept, on a scenario and on a log") {
  for (const char* input : {skewed, "tests/lab/suite/spark-4.1/categories.shuffled.zstd"}) {
    open(input);
    for (const app::Knob& knob : app::knobs_of(session.draft(), session.evaluation())) {
      INFO(input << ": " << knob.label);
      const Sweep sweep =
          or_raise(app::sweep_knobs(session.draft(), session.evaluation(), knob, {}, session.query()->id, {}));
      REQUIRE(sweep.points.size() == knob.stops.size());
      // A point is what the same stop of the control gives.
      const auto moved = app::evaluate(*app::changed(session.draft(), knob.key, knob.stops.back().value),
                                       session.evaluation().loaded, app::Detail::figures);
      CHECK(sweep.points.back().refusal.empty() == moved.has_value());
      if (moved) CHECK(sweep.points.back().trial.seconds == trial_of(*moved->report, session.query()->id).seconds);
    }
  }
}

TEST_CASE_METHOD(Driver, "the data size is saved with a scenario") {
  const auto path = write("grown.json", app::read_text_file(skewed).value());
  open(path);
  for (const char* factor : {"2", "5"}) {
    session.change("scale", factor);
    settle();
    trigger("Save");
    CHECK_FALSE(window.isWindowModified());
  }
  const Figure seconds = session.query()->seconds;
  open(skewed);
  session.change("scale", "10");
  settle();
  CHECK(session.query()->seconds == seconds);
  open(path);
  CHECK(session.query()->seconds == seconds);
}

TEST_CASE_METHOD(Driver, "a calibration file changes the times, and outlasts Reset and the input") {
  Calibration slow = app::default_calibration();
  slow.seconds_per[Feature::task] += 5;
  const auto file = write("slow.json", formats::write_calibration(slow));
  open(skewed);
  const Figure usual = session.query()->seconds;
  window.calibrate(write("broken.json", "{"));
  CHECK(fault().contains("broken.json"));
  window.calibrate(file);
  click("spark.sql.adaptive.enabled");
  click("Reset");
  open(skewed);
  CHECK(session.query()->seconds > *usual + 5);
  trigger("Copy as command");
  CHECK(QApplication::clipboard()->text().endsWith(qt("--calibration " + file.string())));
  trigger("Use the built-in calibration");
  CHECK(session.query()->seconds == usual);
}

TEST_CASE_METHOD(Driver, "a large plan opens large enough to read, and Fit shows all of it") {
  open("scenarios/five-joins.json");
  trigger("Plan");
  const auto nodes = [&] {
    std::vector<QRectF> areas;
    for (const Canvas::Spot& spot : canvas("Plan graph").spots()) {
      if (!spot.tip.startsWith("The whole plan")) areas.push_back(spot.area);
    }
    return areas;
  };
  CHECK(nodes().at(0).height() > 2.2 * window.fontMetrics().height());
  click("Fit");
  const std::vector<QRectF> all = nodes();
  CHECK(all.size() == outline(*session.query()->final_plan).size());
  for (const QRectF& one : all)
    CHECK(std::ranges::count_if(all, [&](const QRectF& other) { return other.intersects(one); }) == 1);
}

TEST_CASE_METHOD(Driver, "a fix is applied by a click, and undone") {
  open(skewed);
  const Figure before = session.query()->seconds;
  trigger("Tune");
  click("Copy");
  CHECK(QApplication::clipboard()->text().size() > 20);
  click("Apply");
  CHECK(session.query()->seconds < *before / 2);
  CHECK(session.query_of(session.baseline().get())->seconds == before);
  trigger("Undo");
  CHECK(session.query()->seconds == before);
}

TEST_CASE_METHOD(Driver, "a hint is switched on, copied and saved") {
  const auto path = write("hinted.json", app::read_text_file(skewed).value());
  open(path);
  press(find<QComboBox>("hint"), Qt::Key_Down);
  press(find<QComboBox>("hint"), Qt::Key_Down);
  CHECK(strategy() == JoinStrategy::broadcast_hash);
  trigger("Copy as command");
  CHECK(QApplication::clipboard()->text().endsWith("--apply 'broadcast=c@1'"));
  trigger("Save");
  CHECK(app::read_text_file(path)->contains("BROADCAST(c)"));
}

TEST_CASE_METHOD(Driver, "a what-if on a log stands beside what the log measured") {
  open("tests/lab/suite/spark-4.1/categories.shuffled.zstd");
  CHECK(session.report()->producer == Producer::observed);
  find<QSlider>(threshold).setValue(12);
  settle();
  CHECK(strategy() == JoinStrategy::broadcast_hash);
  CHECK(session.baseline()->producer == Producer::observed);
}

TEST_CASE_METHOD(Driver, "validation sets the prediction beside a real run") {
  open(skewed);
  trigger("Validate");
  click("Run it");
  CHECK(shown_text().contains("SortMergeJoin"));
}

TEST_CASE_METHOD(Driver, "validation on small tables keeps a join that is shuffled at full size") {
  open("scenarios/dirty-key.json");
  trigger("Validate");
  click("Run it");
  CHECK(shown_text().contains("SortMergeJoin"));
}

TEST_CASE_METHOD(Driver, "presenting enlarges the text and hides the menus, until Escape") {
  open(skewed);
  const int usual = find<QWidget>("verdict").fontMetrics().height();
  trigger("Present");
  CHECK(find<QWidget>("verdict").fontMetrics().height() > usual);
  CHECK_FALSE(window.menuBar()->isVisible());
  trigger("Cancel or leave");
  CHECK(find<QWidget>("verdict").fontMetrics().height() == usual);
}

TEST_CASE_METHOD(Driver, "the timeline zooms and scrubs") {
  open(skewed);
  trigger("Timeline");
  auto& timeline = dynamic_cast<TimelineCanvas&>(canvas("Timeline of tasks"));
  const Range whole = timeline.span();
  press(timeline, Qt::Key_Plus);
  CHECK(timeline.span().high < whole.high);
  press(timeline, Qt::Key_0);
  CHECK(timeline.span().high == whole.high);
  QTest::mouseClick(&timeline, Qt::LeftButton, {}, {timeline.width() / 2, 5});
  CHECK(timeline.playhead() > 0.3 * whole.high);
}

TEST_CASE_METHOD(Driver, "dropped data files become a scenario that joins them") {
  window.open({write("订单.csv", "city,amount\n1,5\n2,6\n"), write("cities.csv", "city,name\n1,北京\n")});
  settle();
  REQUIRE(fault().empty());
  CHECK(session.query()->joins.at(0).label.contains("订单"));
}

TEST_CASE_METHOD(Driver, "every view exports, for a scenario and for a log with no query") {
  for (const std::filesystem::path& input : {std::filesystem::path(skewed), write("tiny.log", tiny_log)}) {
    open(input);
    REQUIRE(fault().empty());
    for (const ViewKind& view : all_views()) {
      trigger(view.name);
      QWidget& picture = static_cast<View*>(find<QTabWidget>().currentWidget())->picture();
      REQUIRE(export_picture(picture, scratch.filePath("view.png")));
      REQUIRE(export_picture(picture, scratch.filePath("view.svg")));
      CHECK(QImage(scratch.filePath("view.png")).size() == picture.size());
      CHECK(app::read_text_file(scratch.filePath("view.svg").toStdString())->contains("</svg>"));
    }
  }
  trigger("Overview");
  CHECK(shown_text().contains("<b>nightly</b>"));
}

}  // namespace joinscope::gui
