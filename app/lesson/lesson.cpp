#include "app/lesson/lesson.h"

#include <algorithm>
#include <utility>

#include "app/files/files.h"
#include "app/lesson/figures.h"
#include "formats/edit/json_edit.h"
#include "model/base/mapped.h"
#include "model/base/text.h"
#include "model/report/wording.h"

namespace joinscope::app {
namespace {

Draft with_all(Draft draft, const formats::LessonChanges& changes) {
  for (const auto& [key, value] : changes) draft = or_raise(changed(std::move(draft), key, value));
  return draft;
}

Draft case_draft(const formats::LessonQuestion& question, std::size_t at) {
  return with_all({.text = std::string(trimmed(question.scenario))}, question.cases[at].changes);
}

formats::Lesson load_lesson(const std::filesystem::path& path) {
  return or_raise(formats::read_lesson(or_raise(read_text_file(path)), path.string()));
}

SmallRun small_run(const formats::Lesson& lesson, const formats::WatchedCase& watched) {
  const formats::LessonChanges small_cluster{{"spark.executor.instances", "3"},
                                             {"spark.executor.cores", "1"},
                                             {"spark.sql.shuffle.partitions", "3"},
                                             {"spark.sql.adaptive.enabled", "false"}};
  const formats::LessonExample& example = lesson.example;
  const formats::LessonQuestion& question = lesson.questions.front();
  Draft draft = with_all({.text = question.scenario}, small_cluster);
  // A task for each of the example's files.
  if (!example.tables.empty()) draft = with_all(std::move(draft), {{"spark.sql.files.minPartitionNum", "100"}});
  for (const auto* changes : {&example.changes, &question.cases[watched.of].changes, &watched.changes})
    draft = with_all(std::move(draft), *changes);
  return {.draft = std::move(draft), .tables = example.tables, .key = example.key, .close_up = example.close_up};
}

// As Spark's explain() draws the tree.
std::string plan_lines(const PlanView& node, const std::string& indent = "") {
  // Spark gives an aggregate's columns their names within the aggregate.
  if (node.name == "Project" && node.inputs.front().name.ends_with("Aggregate"))
    return plan_lines(node.inputs.front(), indent);
  std::string text = node.name + " " + node.detail;
  for (const PlanView& input : node.inputs) {
    const bool is_last = &input == &node.inputs.back();
    text.append("\n").append(indent).append(is_last ? "+- " : ":- ");
    text += plan_lines(input, indent + (is_last ? "   " : ":  "));
  }
  return text;
}

// A question's cases, predicted at full size, and the lesson's text with their figures.
class Answers {
 public:
  Answers(const formats::LessonQuestion& question, const std::filesystem::path& path, const LessonWords& words,
          const Job& job)
      : question_(question), words_(words) {
    Loaded loaded;
    for (const formats::LessonCase& one : question.cases) {
      const Evaluation answer =
          or_raise(evaluate(with_all({path, question.scenario}, one.changes), loaded, Detail::figures, {job.stop}));
      loaded = answer.loaded;
      figures_.add(one.name, *answer.report);
      const QueryReport& query = *leading_query(*answer.report);
      std::string name = one.name;
      std::ranges::replace(name, '_', ' ');
      cases_.push_back({say(name), strategies_text(query), query.outcome});
      plans_.push_back(plan_outline(query));
      if (cases_.size() == 1 && question.shows_plan && query.initial_plan) plan_text_ = plan_lines(*query.initial_plan);
    }
    for (const formats::LessonText& claim : question.proof) figures_.require(claim);
  }

  std::string say(const std::string& text) const { return words_ && !text.empty() ? words_(text) : text; }
  std::string say(const formats::LessonText& text) const { return figures_.filled({say(text.text), text.where}); }

  CaseChart chart(const std::vector<formats::LessonText>& figures) const {
    return {cases_, mapped(figures, [&](const formats::LessonText& figure) { return bars(figure); })};
  }

  PosedQuestion posed() const {
    Draft draft = case_draft(question_, 0);
    return {.ask = say(question_.ask),
            .code = question_.shows_plan ? plan_text_ : formats::scenario_form(*draft.text).sql,
            .choices = mapped(question_.choices, [&](const std::string& choice) { return say(choice); }),
            .right = question_.right,
            .reveal = say(question_.reveal),
            .chart = chart(figures_in_question()),
            .draft = std::move(draft)};
  }

  WatchedRun watched(const formats::Lesson& lesson, const formats::WatchedCase& one) const {
    SmallRun run = small_run(lesson, one);
    run.name = cases_[one.of].name;
    run.moral = say(one.moral);
    return {std::move(run), plans_[one.of]};
  }

 private:
  // What the proof and the answer speak of, and then the time.
  std::vector<formats::LessonText> figures_in_question() const {
    constexpr std::size_t most = 2;
    std::string text;
    for (const formats::LessonText& claim : question_.proof) text += claim.text + " ";
    std::vector<formats::LessonText> figures;
    for (std::string& name : figures_.amounts_named_in(text + question_.reveal.text)) {
      if (figures.size() < most && name != "seconds" &&
          !std::ranges::contains(figures, name, &formats::LessonText::text))
        figures.push_back({std::move(name)});
    }
    figures.push_back({"seconds"});
    return figures;
  }

  CaseBars bars(const formats::LessonText& figure) const {
    const auto names = mapped(question_.cases, [&](const auto& one) { return one.name + "." + figure.text; });
    const bool is_known = std::ranges::any_of(names, [&](const std::string& name) { return figures_.has(name); });
    CaseBars row{figure.text};
    for (const std::string& name : names) {
      // A figure that the file names and no case has is a mistake, which `read` raises.
      const bool reads = figures_.has(name) || (!is_known && figure.where.line > 0);
      const auto [number, text] = reads ? figures_.read(name, figure.where) : LessonFigures::Reading{};
      row.bars.push_back({number, text});
    }
    return row;
  }

  const formats::LessonQuestion& question_;
  const LessonWords& words_;
  LessonFigures figures_;
  std::vector<CaseSummary> cases_;
  std::vector<std::string> plans_;
  std::string plan_text_;
};

void add_slider(PreparedLesson& prepared, const formats::Lesson& lesson, const Answers& answers) {
  const formats::LessonSlider& slider = lesson.slider;
  if (slider.values.empty()) return;
  prepared.knob = {answers.say(slider.label), slider.key};
  for (const std::string& value : slider.values) {
    // "SHOWN => VALUE" gives a long value a short name.
    const std::size_t arrow = value.find(" => ");
    prepared.knob.stops.push_back(
        {arrow == std::string::npos ? value : value.substr(arrow + 4), answers.say(value.substr(0, arrow))});
  }
  prepared.knob.at = slider.start;
  prepared.knob_draft = or_raise(
      changed(case_draft(lesson.questions.front(), slider.from), slider.key, prepared.knob.stops[slider.start].value));
  prepared.view = slider.view;
  prepared.hint = answers.say(slider.hint);
}

void add_teaching(PreparedLesson& prepared, const formats::Lesson& lesson, const Answers& answers) {
  for (const formats::WatchedCase& one : lesson.example.cases) prepared.watch.push_back(answers.watched(lesson, one));
  add_slider(prepared, lesson, answers);
  prepared.takeaway = answers.say(lesson.picture.says);
  prepared.picture = answers.chart(lesson.picture.figures);
  prepared.cure = answers.say(lesson.cure.says);
  prepared.cure_sql = lesson.cure.sql;
  prepared.cure_pyspark = lesson.cure.pyspark;
  prepared.interview = answers.say(lesson.interview);
  for (const formats::LessonText& paragraph : lesson.answer) prepared.answer.push_back(answers.say(paragraph));
}

}  // namespace

Expected<PreparedLesson> prepare_lesson(const std::filesystem::path& path, const Job& job, const LessonWords& words) {
  return caught([&] {
    const formats::Lesson lesson = load_lesson(path);
    PreparedLesson prepared;
    for (const formats::LessonQuestion& question : lesson.questions) {
      job.report("Computing the lesson",
                 static_cast<double>(prepared.questions.size()) / static_cast<double>(lesson.questions.size()));
      const Answers answers(question, path, words, job);
      prepared.questions.push_back(answers.posed());
      if (prepared.questions.size() > 1) continue;
      prepared.title = answers.say(lesson.title);
      prepared.about = answers.say(lesson.about);
      add_teaching(prepared, lesson, answers);
    }
    return prepared;
  });
}

Expected<Scene> lesson_thumbnail(const std::filesystem::path& path, const Job& job) {
  return caught([&] {
    const formats::Lesson lesson = load_lesson(path);
    if (lesson.example.tables.empty() || lesson.example.cases.empty()) return Scene{};
    Storyboard board = or_raise(storyboard_of(small_run(lesson, lesson.example.cases[lesson.example.cover]), job));
    return std::move(board.scenes[board.still]);
  });
}

}  // namespace joinscope::app
