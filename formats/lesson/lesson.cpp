#include "formats/lesson/lesson.h"

#include <fmt/format.h>

#include "formats/edit/json_edit.h"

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
  node.allow_only({"scenario", "cases", "ask", "choices", "right", "proof", "reveal"});
  const JsonNode& holder = node.find("scenario") != nullptr ? node : root;
  LessonQuestion question{
      .scenario = read_inner_scenario(holder.at("scenario", R"({"tables": ..., "sql": ...})")),
      .ask = read_lesson_text(node.at("ask", R"("Which is faster?")")),
      .choices = {"Myth", "Fact"},
      .proof = read_lesson_texts(node.at("proof", "[...]"), R"(["after.seconds < before.seconds"])"),
      .reveal = read_lesson_text(node.at("reveal", R"("It takes {after.seconds}.")"))};
  if (const JsonNode* choices = node.find("choices")) question.choices = read_words(*choices, R"(["Yes", "No"])");
  question.right = node.at("right", R"("Yes")").one_of(question.choices, "choice");
  const JsonNode& cases = node.at("cases", R"({"before": {}})").expect(NodeKind::object, R"({"before": {}})");
  if (cases.keys.empty()) cases.reject("a question needs a case", R"(write it like {"before": {}})");
  for (const JsonNode& name : cases.keys)
    question.cases.push_back({name.text, read_changes(cases.items[question.cases.size()])});
  return question;
}

LessonSlider read_slider(const JsonNode& node, std::span<const std::string> cases) {
  const std::vector<std::string> views{"Answer", "Plan", "Timeline", "Partitions", "Memory"};
  node.allow_only({"label", "key", "values", "from", "view", "hint"});
  return {.label = node.at("label", R"("Executors")").text,
          .key = node.at("key", R"("spark.executor.instances")").text,
          .values = read_words(node.at("values", "[10, 20]"), "[10, 20]"),
          .from = node.at("from", R"("before")").one_of(cases, "case"),
          .view = views[node.at("view", R"("Plan")").one_of(views, "view")],
          .hint = joined_lines(node.find("hint"), ' ')};
}

Lesson read_lesson_root(const JsonNode& root) {
  root.allow_only({"lesson", "title", "about", "scenario", "questions", "watch", "small", "slider", "answer"});
  const JsonNode& version = root.at("lesson", "1");
  if (version.text != std::to_string(lesson_version)) {
    version.reject(fmt::format("this joinscope reads lesson format {}, not {}", lesson_version, version.text),
                   "upgrade joinscope");
  }
  Lesson lesson{.title = root.at("title", R"("One hot key")").text};
  const JsonNode& questions = root.at("questions", "[{...}]");
  for (const JsonNode& question : questions.list("[{...}]")) lesson.questions.push_back(read_question(question, root));
  if (lesson.questions.empty()) questions.reject("a lesson needs a question", "add one");
  std::vector<std::string> cases;
  for (const LessonCase& one : lesson.questions.front().cases) cases.push_back(one.name);
  if (const JsonNode* watch = root.find("watch")) {
    for (const JsonNode& name : watch->list(R"(["before"])")) lesson.watch.push_back(name.one_of(cases, "case"));
    lesson.small = read_changes(root.at("small", R"({"/tables/orders/rows": 20000})"));
  }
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
