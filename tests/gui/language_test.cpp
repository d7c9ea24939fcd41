#include "gui/language/language.h"

#include "app/lesson/lesson.h"
#include "gui/kit/words.h"
#include "gui/language/phrasebook.h"
#include "gui/lessons/lesson_words.h"
#include "model/base/text.h"
#include "tests/gui/driver.h"

namespace joinscope::gui {
namespace {

struct InChinese : OffscreenApplication {
  InChinese() { use_language(Language::chinese); }
  ~InChinese() { use_language(Language::english); }
};

std::string in_window(const Message& text) { return translated(text).toStdString(); }

// Three lower-case words in a row are neither a name nor a term. Code to paste keeps its English comments.
std::string english_in(QString text) {
  text.remove(QRegularExpression(R"(from pyspark\S* import .*|# .*)"));
  static const QRegularExpression prose(R"((?<![\w.])[a-z]+ [a-z]+ [a-z]+(?![\w.(]).*)");
  return prose.match(text).captured().toStdString();
}

}  // namespace

TEST_CASE("a finished sentence is read as the templates that made it") {
  const Phrasebook book({{"scan {}", "lies {0}"},
                         {"{} of {}", "{1}s {0}"},
                         {"{} row(s)", "{0} Zeilen"},
                         {"Spark refuses the {} side: {}", "{1}, also nicht {0}"},
                         {"left", "links", true},
                         {"tasks", "Aufgaben"}});
  CHECK(book.translated("Scan orders, 1 row of city.") == "lies orders, citys 1 Zeilen.");
  CHECK(book.translated("Spark refuses the left side: the heap of it is full") ==
        "the heap of it is full, also nicht links");
  CHECK(book.translated("{} of {}") == "{1}s {0}");
  CHECK(book.translated("tasks") == "Aufgaben");
  CHECK(book.translated("scan tasks") == "lies tasks");
  CHECK(book.translated("scan {}") == "lies {}");
  for (const char* text : {"status = out of stock", "many rows", "Some of these words are unknown.", ""})
    CHECK(book.translated(text) == text);
}

TEST_CASE_METHOD(InChinese, "Chinese has its own counts and punctuation, and the user's text stays as it is") {
  CHECK(in_window(message(" It has {}.", plural(1.5e6, "file"))) == " 共有 150 万个文件。");
  CHECK(in_window(message("scan {}", std::string("tasks"))) == "扫描 tasks");
  CHECK(rows_label(5.2e9).toStdString() == "52 亿行");
  CHECK(translated_text("scan orders, aggregate, shuffle by id").toStdString() ==
        "扫描 orders，聚合，按 id 做 Shuffle");
  CHECK(translated_text("driver heap 12% free").toStdString() == "Driver 堆内存：剩余 12%");
  CHECK(translated_text("2 jobs with no end time.").toStdString() == "2 个 Job 没有结束时间。");
  const std::string names = "spark." + std::string(5000, 'x');
  CHECK(translated_text("These settings of the logged run are not modelled. The measured figures include their effect, "
                        "but the prediction for a new plan does not: " +
                        names + ".")
            .toStdString()
            .ends_with("不包含：" + names + "。"));
  for (const std::string own : {"city = 北京, 朝阳 区", "a row is larger than 256M", "size = 5M"})
    CHECK(in_window(message(" The first error was: {}", own)).ends_with("：" + own));
}

TEST_CASE_METHOD(InChinese, "the window answers in Chinese") {
  Driver driver;
  for (const char* input :
       {"scenarios/city-orders.json", "scenarios/dimension-result-limit.json", "tests/lab/suite/spark-4.1/city.zstd"}) {
    driver.open(input);
    driver.trigger("Answer");
    CHECK(driver.shown_text().contains("原因"));
    const std::string english = english_in(driver.shown_text());
    CAPTURE(input, english);
    CHECK(english.empty());
    for (const Finding& finding : driver.session.query()->findings)
      CHECK(finding_name(finding).contains(QRegularExpression(R"(\p{Han})")));
  }
}

TEST_CASE_METHOD(InChinese, "a lesson and the captions of its run are in Chinese") {
  const auto lesson = app::prepare_lesson("scenarios/lessons/05-salting.json", {}, lesson_text);
  REQUIRE(lesson);
  CHECK(lesson->title == "加盐");
  QStringList texts{qt(lesson->questions.at(0).reveal), qt(lesson->answer.at(0))};
  const auto board = app::storyboard_of(lesson->watch.back().run, {});
  REQUIRE(board);
  for (const app::Scene& scene : board->scenes) texts << translated(scene.caption);
  const std::string english = english_in(texts.join('\n'));
  CAPTURE(english);
  CHECK(english.empty());
}

TEST_CASE_METHOD(InChinese, "a change of language is remembered, and hands the work to the next window") {
  Driver first;
  first.open("scenarios/city-orders.json");
  first.session.change("spark.sql.shuffle.partitions", "400");
  first.settle();
  first.trigger("English");
  REQUIRE(first.window.handover());
  CHECK(saved_language() == Language::english);
  use_language(first.window.handover()->language);
  Driver second;
  second.window.take_over(*first.window.handover());
  second.settle();
  CHECK(second.session.draft() == first.session.draft());
  CHECK(second.shown_text().contains("Succeeds"));
}

}  // namespace joinscope::gui
