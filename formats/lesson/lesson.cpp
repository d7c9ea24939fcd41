#include "formats/lesson/lesson.h"

#include <fmt/format.h>

#include "formats/edit/json_edit.h"
#include "model/base/mapped.h"
#include "model/base/text.h"

namespace joinscope::formats {
namespace {

using NodeKind = JsonNode::Kind;

LessonText read_lesson_text(const JsonNode& node) {
  return {joined_lines(&node, ' '), node.source->locate(node.offset)};
}

std::vector<std::string> read_words(const JsonNode& node, std::string_view example) {
  std::vector<std::string> words;
  for (const JsonNode& item : node.list(example)) words.push_back(joined_lines(&item, '\n'));
  if (words.size() < 2) node.reject("expected two or more", fmt::format("write it like {}", example));
  return words;
}

std::vector<LessonText> read_lesson_texts(const JsonNode& node, std::string_view example) {
  std::vector<LessonText> texts;
  for (const JsonNode& item : node.list(example)) texts.push_back(read_lesson_text(item));
  if (texts.empty()) node.reject("the list is empty", fmt::format("write it like {}", example));
  return texts;
}

LessonChanges read_changes(const JsonNode& node) {
  LessonChanges changes;
  for (const JsonNode& key : node.expect(NodeKind::object, R"({"spark.sql.shuffle.partitions": 400})").keys) {
    const JsonNode& value = node.items[changes.size()];
    const bool is_json = key.text != "sql" && (value.is(NodeKind::object) || value.is(NodeKind::list));
    changes.emplace_back(key.text, is_json ? std::string(source_text(value)) : joined_lines(&value, '\n'));
  }
  return changes;
}

// Blanks stand for what comes before it, so that a fault in the scenario names its place in the lesson.
std::string read_inner_scenario(const JsonNode& node) {
  const SourceLocation where =
      node.source->locate(node.expect(NodeKind::object, R"({"tables": ..., "sql": ...})").offset);
  return std::string(where.line - 1, '\n').append(where.column - 1, ' ').append(source_text(node));
}

LessonQuestion read_question(const JsonNode& node, const JsonNode& root) {
  node.allow_only({"scenario", "cases", "ask", "shows", "choices", "right", "proof", "reveal"});
  const JsonNode& holder = node.find("scenario") != nullptr ? node : root;
  LessonQuestion question{
      .scenario = read_inner_scenario(holder.at("scenario", R"({"tables": ..., "sql": ...})")),
      .ask = read_lesson_text(node.at("ask", R"("Which is faster?")")),
      .choices = {"Myth", "Fact"},
      .proof = read_lesson_texts(node.at("proof", "[...]"), R"(["after.seconds < before.seconds"])"),
      .reveal = read_lesson_text(node.at("reveal", R"("It takes {after.seconds}.")"))};
  if (const JsonNode* choices = node.find("choices")) question.choices = read_words(*choices, R"(["Yes", "No"])");
  if (const JsonNode* shows = node.find("shows"))
    question.shows_plan = shows->one_of(std::vector<std::string>{"sql", "plan"}, "thing to show") == 1;
  question.right = node.at("right", R"("Yes")").one_of(question.choices, "choice");
  const JsonNode& cases = node.at("cases", R"({"before": {}})").expect(NodeKind::object, R"({"before": {}})");
  if (cases.keys.empty()) cases.reject("a question needs a case", R"(write it like {"before": {}})");
  for (const JsonNode& name : cases.keys)
    question.cases.push_back({name.text, read_changes(cases.items[question.cases.size()])});
  return question;
}

// It is written as that value is: a number, a switch or a text.
std::size_t read_start(const JsonNode* start, const std::vector<std::string>& values) {
  if (start == nullptr) return 0;
  const auto found = std::ranges::find(values, joined_lines(start, '\n'));
  if (found == values.end()) start->reject("the slider has no such value", "write one of its \"values\"");
  return static_cast<std::size_t>(found - values.begin());
}

LessonSlider read_slider(const JsonNode& node, std::span<const std::string> cases) {
  const std::vector<std::string> views{"Answer", "Plan", "Timeline", "Partitions", "Memory"};
  node.allow_only({"label", "key", "values", "start", "from", "view", "hint"});
  const std::vector<std::string> values = read_words(node.at("values", "[10, 20]"), "[10, 20]");
  return {.label = node.at("label", R"("Executors")").text,
          .key = node.at("key", R"("spark.executor.instances")").text,
          .values = values,
          .start = read_start(node.find("start"), values),
          .from = node.at("from", R"("before")").one_of(cases, "case"),
          .view = views[node.at("view", R"("Plan")").one_of(views, "view")],
          .hint = joined_lines(node.find("hint"), ' ')};
}

ExampleTable read_example_table(const JsonNode& name, const JsonNode& node) {
  constexpr std::string_view files_example = R"([[[1, "a"], [2, "b"]], [[1, "c"]]])";
  constexpr std::size_t most_files = 8;
  constexpr std::size_t most_rows = 16;
  node.allow_only({"columns", "files"});
  ExampleTable table{.name = read_lesson_text(name)};
  for (const JsonNode& column : node.at("columns", R"(["id"])").list(R"(["id"])"))
    table.columns.push_back(column.string(R"("id")"));
  const JsonNode& files = node.at("files", files_example);
  if (files.list(files_example).empty() || files.items.size() > most_files)
    files.reject(fmt::format("expected 1 to {} files", most_files), fmt::format("write it like {}", files_example));
  for (const JsonNode& file : files.items) {
    if (file.list(files_example).empty() || file.items.size() > most_rows)
      file.reject(fmt::format("expected 1 to {} rows in a file", most_rows), "an example has about 20 rows in all");
    table.files.emplace_back();
    for (const JsonNode& row : file.items) {
      if (row.list(R"([1, "a"])").size() != table.columns.size())
        row.reject(fmt::format("expected {} values", table.columns.size()), "give one for each of the columns");
      ExampleTable::Values& values = table.files.back().emplace_back();
      for (const JsonNode& value : row.items)
        values.push_back(value.is(NodeKind::null) ? std::nullopt : std::optional(value.text));
    }
  }
  return table;
}

LessonExample read_example(const JsonNode& node, std::span<const std::string> cases) {
  constexpr std::string_view tables_example = R"({"orders": {"columns": [...], "files": [...]}})";
  constexpr std::string_view cases_example = R"({"before": {"moral": "One task does it all."}})";
  node.allow_only({"key", "tables", "cases", "changes", "close_up", "cover"});
  LessonExample example;
  for (const JsonNode& column : node.at("key", R"(["id"])").list(R"(["id"])"))
    example.key.push_back(column.string(R"("id")"));
  const JsonNode& tables = node.at("tables", tables_example).expect(NodeKind::object, tables_example);
  if (tables.keys.empty()) tables.reject("an example needs rows", fmt::format("write it like {}", tables_example));
  for (const JsonNode& name : tables.keys)
    example.tables.push_back(read_example_table(name, tables.items[example.tables.size()]));
  const JsonNode& watched = node.at("cases", cases_example).expect(NodeKind::object, cases_example);
  for (const JsonNode& name : watched.keys) {
    const JsonNode& one = watched.items[example.cases.size()];
    one.allow_only({"moral", "changes"});
    const JsonNode* changes = one.find("changes");
    example.cases.push_back({name.one_of(cases, "case"), changes != nullptr ? read_changes(*changes) : LessonChanges{},
                             joined_lines(one.find("moral"), ' ')});
  }
  if (const JsonNode* changes = node.find("changes")) example.changes = read_changes(*changes);
  if (const JsonNode* close_up = node.find("close_up")) example.close_up = close_up->boolean();
  if (const JsonNode* cover = node.find("cover"))
    example.cover = cover->one_of(mapped(watched.keys, &JsonNode::text), "case");
  return example;
}

// Version 1 named the cases to watch, and had their rows generated.
LessonExample read_generated_example(const JsonNode& root, std::span<const std::string> cases) {
  LessonExample example{.changes = read_changes(root.at("small", R"({"/tables/orders/rows": 20000})"))};
  for (const JsonNode& name : root.find("watch")->list(R"(["before"])"))
    example.cases.push_back({name.one_of(cases, "case")});
  return example;
}

LessonPicture read_picture(const JsonNode& node) {
  node.allow_only({"says", "figures"});
  return {read_lesson_text(node.at("says", R"("A broadcast shuffles nothing.")")),
          read_lesson_texts(node.at("figures", R"(["seconds"])"), R"(["seconds", "shuffled"])")};
}

LessonCure read_cure(const JsonNode& node) {
  node.allow_only({"says", "sql", "pyspark"});
  return {read_lesson_text(node.at("says", R"("Broadcast the small table.")")),
          joined_lines(&node.at("sql", R"(["SELECT ..."])"), '\n'),
          joined_lines(&node.at("pyspark", R"(["result = ..."])"), '\n')};
}

Lesson read_lesson_root(const JsonNode& root) {
  const JsonNode& version = root.expect(NodeKind::object, R"({"lesson": 2, ...})").at("lesson", "2");
  if (version.text == "1") {
    root.allow_only({"lesson", "title", "about", "scenario", "questions", "watch", "small", "slider", "answer"});
  } else if (version.text == std::to_string(lesson_version)) {
    root.allow_only({"lesson", "title", "about", "order", "scenario", "questions", "example", "slider", "picture",
                     "cure", "interview", "answer"});
  } else {
    version.reject(fmt::format("this joinscope reads lesson formats 1 to {}, not {}", lesson_version, version.text),
                   "upgrade joinscope");
  }
  Lesson lesson{.title = root.at("title", R"("One hot key")").text, .about = joined_lines(root.find("about"), ' ')};
  if (const JsonNode* order = root.find("order"))
    lesson.order = leading_number<int>(order->expect(NodeKind::number, "7").text);
  const JsonNode& questions = root.at("questions", "[{...}]");
  for (const JsonNode& question : questions.list("[{...}]")) lesson.questions.push_back(read_question(question, root));
  if (lesson.questions.empty()) questions.reject("a lesson needs a question", "add one");
  std::vector<std::string> cases;
  for (const LessonCase& one : lesson.questions.front().cases) cases.push_back(one.name);
  if (root.find("watch") != nullptr) lesson.example = read_generated_example(root, cases);
  if (const JsonNode* example = root.find("example")) lesson.example = read_example(*example, cases);
  if (const JsonNode* picture = root.find("picture")) lesson.picture = read_picture(*picture);
  if (const JsonNode* cure = root.find("cure")) lesson.cure = read_cure(*cure);
  if (const JsonNode* interview = root.find("interview")) lesson.interview = read_lesson_text(*interview);
  if (const JsonNode* slider = root.find("slider")) lesson.slider = read_slider(*slider, cases);
  if (const JsonNode* answer = root.find("answer")) lesson.answer = read_lesson_texts(*answer, R"(["A paragraph."])");
  return lesson;
}

}  // namespace

Expected<Lesson> read_lesson(std::string_view text, const std::string& file) {
  const JsonSource source{text, file};
  return caught([&] { return read_lesson_root(parse_json(source)); });
}

}  // namespace joinscope::formats
