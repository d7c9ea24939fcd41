#include <catch2/generators/catch_generators_range.hpp>

#include "gui/lessons/example_player.h"
#include "gui/shell/lesson_player.h"
#include "tests/gui/driver.h"

namespace joinscope::gui {
namespace {

const std::string lesson_folder = "scenarios/lessons/";

std::string story_of(const std::string& lesson, const std::string& case_name) {
  const app::PreparedLesson prepared = or_raise(app::prepare_lesson(lesson_folder + lesson + ".json"));
  const auto watched = std::ranges::find(prepared.watch, case_name, [](const auto& one) { return one.run.name; });
  REQUIRE(watched != prepared.watch.end());
  std::string story;
  for (const app::Scene& scene : or_raise(storyboard_of(watched->run)).scenes)
    story += scene.title.str() + ": " + scene.caption.str() + "\n";
  return story;
}

struct LessonDriver : Driver {
  QString page() { return find<QStackedWidget>("steps").currentWidget()->objectName(); }
  QString words(const QString& view) { return find<QWidget>(view).accessibleDescription(); }
  ExamplePlayer& example() { return dynamic_cast<ExamplePlayer&>(find<QWidget>("Watch")); }
  LessonPlayer& player() { return dynamic_cast<LessonPlayer&>(*find<QStackedWidget>("steps").parentWidget()); }

  void open_changed(const std::string& lesson, const std::string& from, const std::string& to) {
    std::string text = app::read_text_file(lesson_folder + lesson + ".json").value();
    REQUIRE(text.contains(from));
    open(write("changed.json", text.replace(text.find(from), from.size(), to)));
  }

  // Returns the pages that it met.
  QStringList play_through() {
    QStringList pages;
    for (bool last = false; !last; click("Next")) {
      pages << page();
      if (page() == "Guess") {
        click("choice 0");
        CHECK(words("question").contains("The answer is"));
        CHECK_FALSE(words("question").contains('{'));
      } else if (page() == "Watch") {
        press(example(), Qt::Key_End);
        CHECK(words("example").startsWith("The result has"));
      } else if (page() == "Zoom out") {
        std::set<QString> verdicts;
        press(find<QSlider>(), Qt::Key_Home);
        for (auto& slider = find<QSlider>();
             verdicts.insert(find<QWidget>("verdict").accessibleName()), slider.value() < slider.maximum();) {
          press(slider, Qt::Key_Right);
        }
        CHECK(verdicts.size() > 1);
      }
      require_no_fault();
      last = find<QPushButton>("Next").text() == "Finish";
    }
    return pages;
  }
};

}  // namespace

TEST_CASE_METHOD(LessonDriver, "every lesson plays through") {
  for (const QFileInfo& file : QDir(qt(lesson_folder)).entryInfoList({"*.json"})) {
    INFO(file.baseName().toStdString());
    click(file.baseName());
    require_no_fault();
    const QStringList pages = play_through();
    if (pages.last() != "Score") CHECK(pages.join(' ').toStdString() == "Guess Watch Zoom out Picture Cure Interview");
    CHECK(find<QAbstractButton>("city-orders").isVisible());
  }
  CHECK(find<QLabel>("lessons done").text().toStdString() == "22 of 22 done");
}

TEST_CASE("each small run of a lesson has the plan of its full case") {
  const QString name = GENERATE(from_range(QDir(qt(lesson_folder)).entryList({"*.json"})));
  for (const app::WatchedRun& one : or_raise(app::prepare_lesson(lesson_folder + name.toStdString())).watch) {
    INFO(name.toStdString() << ": " << one.run.name);
    CHECK(or_raise(storyboard_of(one.run)).plan == one.full_plan);
  }
}

TEST_CASE("the small runs of the lessons show their mechanisms") {
  const auto [lesson, case_name, told] = GENERATE(table<std::string, std::string, std::string>({
      {"01-sort-merge-or-broadcast", "sort merge", "Key 3 comes before key 4, so it has no match."},
      {"01-sort-merge-or-broadcast", "broadcast", "The run broadcast 7 rows and shuffled none."},
      {"04-one-hot-key", "more partitions", "All 9 rows of orders with key 1 land in one task"},
      {"05-salting", "salted", "3 rows become 5 rows."},
      {"06-two-phase-aggregation", "sum", "18 rows become 7 rows."},
      {"07-null-and-dirty-keys", "left join", "all 7 null rows of events land in one task"},
      {"08-aqe", "AQE on", "AQE splits"},
      {"08-aqe", "AQE on", "AQE merges"},
      {"08-aqe", "may broadcast", "AQE changes the join"},
      {"07-null-and-dirty-keys", "nulls set apart", "of the 13 rows of events (again)."},
      {"09-five-joins-on-one-key", "one key", "One side, t0 + t1, is already partitioned"},
      {"10-buckets", "both", "nothing is shuffled"},
      {"11-the-range-join-trap", "between", "on 72 pairs of rows"},
      {"11-the-range-join-trap", "binned", "on 16 pairs of rows"},
      {"12-shuffled-hash-join", "hash", "Build hash tables"},
      {"21-reusing-a-broadcast-or-a-cache", "same columns", "Reuse the broadcast"},
  }));
  const std::string story = story_of(lesson, case_name);
  INFO(story);
  CHECK(story.contains(told));
}

TEST_CASE("a key has one colour in all the runs of a lesson, and no two tasks of a band have one name") {
  const QString name = GENERATE(from_range(QDir(qt(lesson_folder)).entryList({"*.json"})));
  INFO(name.toStdString());
  std::map<std::string, int> colours;
  for (const app::WatchedRun& one : or_raise(app::prepare_lesson(lesson_folder + name.toStdString())).watch) {
    const app::Storyboard board = or_raise(storyboard_of(one.run));
    for (const app::Band& band : board.scenes | std::views::transform(&app::Scene::bands) | std::views::join) {
      std::set<std::string> titles;
      for (const app::TaskBox& box : band) {
        if (!box.title.contains("Bucket")) REQUIRE(titles.insert(box.title.str()).second);
        for (const app::Chip& chip : box.piles | std::views::transform(&app::Pile::chips) | std::views::join)
          REQUIRE(colours.emplace(chip.key, chip.colour).first->second == chip.colour);
      }
    }
  }
}

TEST_CASE("the answer to a question charts the figures that it speaks of, and the slider opens at its start") {
  const app::PreparedLesson lesson = or_raise(app::prepare_lesson(lesson_folder + "03-what-the-planner-believes.json"));
  const std::vector<app::CaseBars>& figures = lesson.questions.at(0).chart.figures;
  REQUIRE(figures.size() == 3);
  CHECK(figures[1].figure == "estimate");
  // The case that broadcasts nothing has the estimate that kept it from doing so.
  CHECK(figures[1].bars.at(0).number.value() == figures[1].bars.at(1).number.value());
  CHECK(lesson.knob.stops.at(lesson.knob.at).value == "200m");
}

TEST_CASE_METHOD(LessonDriver, "a slider's start is written as its values are, and must be one of them") {
  const app::Knob knob = or_raise(app::prepare_lesson(lesson_folder + "04-one-hot-key.json")).knob;
  CHECK(knob.stops.at(knob.at).value == "200");
  open_changed("04-one-hot-key", R"("start": 200)", R"("start": 201)");
  CHECK(fault().contains("the slider has no such value"));
}

TEST_CASE_METHOD(LessonDriver, "a lesson's example pauses and steps back and forth") {
  open(lesson_folder + "04-one-hot-key.json");
  click("Next");
  CHECK(find<QPushButton>("play").text() == "Pause");
  press(example(), Qt::Key_Space);
  CHECK(find<QPushButton>("play").text() == "Play");
  press(example(), Qt::Key_Home);
  click("step forward");
  press(example(), Qt::Key_Right);
  CHECK(find<QSlider>("step").value() == 2);
  click("step back");
  CHECK(find<QSlider>("step").value() == 1);
  CHECK(words("example").contains("hash(city_id) mod 3"));
}

TEST_CASE_METHOD(LessonDriver, "the quiz ends with a score, and the lesson's slides are saved") {
  open(lesson_folder + "13-myth-or-fact.json");
  for (; page() == "Guess"; click("Next")) click("choice 1");
  CHECK(words("Score").toStdString() == "5 of 14 right");

  player().save_slides(scratch.filePath("quiz.pdf"));
  QFile pdf(scratch.filePath("quiz.pdf"));
  REQUIRE(pdf.open(QIODevice::ReadOnly));
  CHECK(pdf.readAll().count("/Type /Page\n") == 1 + 2 * 14);
  player().save_slides(scratch.filePath("missing/quiz.pdf"));
  CHECK(fault().contains("cannot write the slides"));
}

TEST_CASE_METHOD(LessonDriver, "a lesson of version 1 still opens") {
  open("tests/gui/data/lesson-version-1.json");
  require_no_fault();
  CHECK(play_through().join(' ').toStdString() == "Guess Watch Zoom out Interview");
}

TEST_CASE_METHOD(LessonDriver, "a faulty lesson is refused at its line") {
  const auto [from, to, complaint] = GENERATE(table<std::string, std::string, std::string>({
      {"seconds < ", "seconds > ", "does not confirm"},
      {R"([1, "Rome"])", "[1]", "expected 2 values"},
      {R"([1, "Rome"])", R"(["one", "Rome"])", "is no value of column city_id"},
      {R"(["city_id", "name"])", R"(["city_id", "title"])", "has no column"},
      {R"(["seconds", "shuffled"])", R"(["second"])", "there is no figure"},
      {R"("lesson": 2)", R"("lesson": 3)", "reads lesson formats 1 to 2"},
  }));
  open_changed("01-sort-merge-or-broadcast", from, to);
  INFO(fault());
  REQUIRE(fault().contains(complaint));
  CHECK(session.fault()->where.line > 1);
}

}  // namespace joinscope::gui
