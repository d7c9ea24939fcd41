#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/base/diagnostic.h"

namespace joinscope::formats {

inline constexpr int lesson_version = 2;  // version 1 is read too

// Keys and values as `app::changed` takes them.
using LessonChanges = std::vector<std::pair<std::string, std::string>>;

struct LessonCase {
  std::string name;
  LessonChanges changes;
};

// Text that may name figures, as in "{shuffled.seconds}".
struct LessonText {
  std::string text;
  SourceLocation where;
};

struct LessonQuestion {
  std::string scenario;  // its JSON, on the lines where it stands in the lesson
  std::vector<LessonCase> cases;
  LessonText ask;
  bool shows_plan = false;  // in place of the SQL
  std::vector<std::string> choices;
  std::size_t right = 0;
  std::vector<LessonText> proof;  // comparisons that the model must bear out
  LessonText reveal;
};

struct LessonSlider {
  std::string label;
  std::string key;
  std::vector<std::string> values;
  std::size_t start = 0;  // among the values
  std::size_t from = 0;   // a case of the first question
  std::string view;
  std::string hint;
};

struct WatchedCase {
  std::size_t of = 0;     // a case of the first question
  LessonChanges changes;  // for its small run only
  std::string moral;      // said at the last step
};

// The few rows that stand for one of the scenario's tables. Its other columns are null, and are not shown.
struct ExampleTable {
  using Values = std::vector<std::optional<std::string>>;

  LessonText name;
  std::vector<std::string> columns;
  std::vector<std::vector<Values>> files;
};

struct LessonExample {
  std::vector<WatchedCase> cases;
  LessonChanges changes;
  std::vector<ExampleTable> tables;  // none in version 1, whose changes make the tables small enough to generate
  std::vector<std::string> key;      // the columns that name a row and give it its colour
  bool close_up = false;             // follow the first join row by row
  std::size_t cover = 0;             // which of the cases the gallery shows
};

struct LessonPicture {
  LessonText says;
  std::vector<LessonText> figures;  // "seconds": a bar for each case
};

struct LessonCure {
  LessonText says;
  std::string sql;
  std::string pyspark;
};

// All but the questions use the first question's scenario and cases. A quiz has only questions.
struct Lesson {
  std::string title;
  std::string about;
  std::optional<int> order;  // in the gallery
  std::vector<LessonQuestion> questions;
  LessonExample example;
  LessonSlider slider;
  LessonPicture picture;
  LessonCure cure;
  LessonText interview;
  std::vector<LessonText> answer;
};

Expected<Lesson> read_lesson(std::string_view text, const std::string& file);

}  // namespace joinscope::formats
