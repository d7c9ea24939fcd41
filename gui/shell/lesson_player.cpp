#include "gui/shell/lesson_player.h"

#include <algorithm>
#include <utility>

#include "gui/kit/cards.h"
#include "gui/lessons/example_player.h"
#include "gui/lessons/lesson_progress.h"
#include "gui/lessons/lesson_words.h"
#include "gui/lessons/question_page.h"
#include "gui/shell/controls.h"
#include "gui/views/views.h"
#include "model/base/mapped.h"

namespace joinscope::gui {
namespace {

QWidget* page_of(QLayout* layout) {
  auto* page = new QWidget;
  page->setLayout(layout);
  return page;
}

SlideView* slide_page(Slide slide, const QString& words) {
  auto* view = new SlideView;
  view->show_slide(std::move(slide), words);
  return view;
}

QWidget* over_buttons(SlideView* view, std::initializer_list<QWidget*> buttons) {
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {view});
  layout->setSpacing(0);
  layout->addLayout(box(QBoxLayout::LeftToRight, buttons, 8));
  return page_of(layout);
}

QPushButton* copy_button(const QString& text, const char* name, const std::string& code) {
  QPushButton* made = button(text, [&code] { QApplication::clipboard()->setText(QString::fromStdString(code)); });
  made->setObjectName(name);
  return made;
}

app::Knob size_knob() {
  app::Knob knob{.label = "Data size", .key = "scale"};
  for (const std::string scale : {"0.001", "0.01", "0.1", "1", "3", "10"}) knob.stops.push_back({scale, "× " + scale});
  knob.at = std::ranges::find(knob.stops, "1", &app::KnobStop::value) - knob.stops.begin();
  knob.own = knob.at;
  return knob;
}

}  // namespace

LessonPlayer::LessonPlayer() {
  steps_->setObjectName("steps");
  tabs_->setObjectName("pages");
  tabs_->setDrawBase(false);
  back_->setObjectName("Back");
  next_->setObjectName("Next");
  next_->setProperty("role", "primary");
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* slides = button(Tr::tr("Save as slides…"), [this] { ask_where_to_save(); });
  slides->setProperty("role", "link");
  QBoxLayout* head = box(QBoxLayout::LeftToRight, {title_, work_.make_progress_bar(), tabs_, slides, back_, next_});
  head->setContentsMargins(16, 4, 8, 4);
  head->setStretch(0, 1);
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {steps_});
  layout->setSpacing(0);
  layout->insertLayout(0, head);
  setLayout(layout);
  work_.on_failure = [this](const Diagnostic& fault) { on_failure(fault); };
  connect(tabs_, &QTabBar::currentChanged, this, [this](int page) { go_to(page); });
  // What a presenter's clicker sends.
  addAction(Tr::tr("Next"), Qt::Key_PageDown, this, [this] { advance(1); });
  addAction(Tr::tr("Back"), Qt::Key_PageUp, this, [this] { advance(-1); });
}

// The pages hold the session and the lesson, so they go before these do.
LessonPlayer::~LessonPlayer() { delete steps_; }

void LessonPlayer::open(const std::filesystem::path& path, const std::function<void()>& on_ready) {
  work_.start([this, path, on_ready](const Job& job) -> std::function<void()> {
    app::PreparedLesson lesson = or_raise(app::prepare_lesson(path, job, lesson_text));
    auto boards =
        mapped(lesson.watch, [&](const app::WatchedRun& one) { return or_raise(storyboard_of(one.run, job)); });
    return [this, path, on_ready, lesson = std::move(lesson), boards = std::move(boards)] {
      path_ = path;
      show_lesson(lesson, boards);
      on_ready();
      next_->setFocus();
    };
  });
}

void LessonPlayer::show_lesson(app::PreparedLesson lesson, std::vector<app::Storyboard> boards) {
  const QSignalBlocker quiet(tabs_);
  while (steps_->count() > 0) delete steps_->widget(steps_->count() - 1);
  while (tabs_->count() > 0) tabs_->removeTab(0);
  example_ = nullptr;
  lesson_ = std::move(lesson);
  boards_ = std::move(boards);
  session_ = std::make_unique<Session>(this);
  guesses_.assign(lesson_.questions.size(), std::nullopt);
  title_->setText(qt(lesson_.title));

  const bool is_quiz = guesses_.size() > 1;
  for (std::size_t at = 0; at < guesses_.size(); ++at) {
    const auto take_guess = [this, at](std::size_t guess) {
      guesses_[at] = guess;
      next_->setFocus();
    };
    add_page(
        QT_TRANSLATE_NOOP("joinscope", "Guess"),
        make_question_page(lesson_.questions[at], take_guess, [this, at] { on_explore(lesson_.questions[at].draft); }),
        is_quiz ? QString::number(at + 1) : "");
  }
  if (!boards_.empty()) add_page(QT_TRANSLATE_NOOP("joinscope", "Watch"), example_ = new ExamplePlayer(boards_));
  if (!lesson_.knob.stops.empty()) add_page(QT_TRANSLATE_NOOP("joinscope", "Zoom out"), slider_page());
  if (!lesson_.takeaway.empty())
    add_page(QT_TRANSLATE_NOOP("joinscope", "Picture"),
             slide_page(picture_slide(lesson_, boards_), qt(lesson_.takeaway)));
  if (!lesson_.cure.empty()) add_page(QT_TRANSLATE_NOOP("joinscope", "Cure"), cure_page());
  if (!lesson_.answer.empty()) add_page(QT_TRANSLATE_NOOP("joinscope", "Interview"), interview_page());
  if (is_quiz) add_page(QT_TRANSLATE_NOOP("joinscope", "Score"), slide_page(score_slide(lesson_, guesses_), ""));
  go_to(0);
}

void LessonPlayer::add_page(const char* name, QWidget* page, const QString& tab) {
  page->setObjectName(name);
  steps_->addWidget(page);
  tabs_->addTab(tab.isEmpty() ? Tr::tr(name) : tab);
}

void LessonPlayer::go_to(int page) {
  if (page < 0) return;
  const bool is_last = page + 1 >= steps_->count();
  LessonProgress progress{is_last ? 1 : static_cast<double>(page) / steps_->count()};
  if (is_last && guesses_.size() > 1) {
    progress.right = static_cast<int>(right_guesses(lesson_, guesses_));
    progress.asked = static_cast<int>(guesses_.size());
    steps_->widget(steps_->count() - 1)
        ->setAccessibleDescription(Tr::tr("%1 of %2 right").arg(progress.right).arg(progress.asked));
  }
  progress.record(path_);
  if (page == steps_->count()) return on_finished();
  steps_->setCurrentIndex(page);
  const QSignalBlocker quiet(tabs_);
  tabs_->setCurrentIndex(page);
  back_->setEnabled(page > 0);
  next_->setText(is_last ? Tr::tr("Finish") : Tr::tr("Next"));
}

// A clicker visits every step of the example and the model answer, which the buttons pass over.
void LessonPlayer::advance(int steps) {
  if (steps_->currentWidget() == example_ && example_->step(steps)) return;
  if (steps > 0 && show_answer_ && show_answer_->isVisible() && show_answer_->isEnabled()) return show_answer_->click();
  go_to(steps_->currentIndex() + steps);
}

void LessonPlayer::ask_where_to_save() {
  const QString path = QFileDialog::getSaveFileName(this, Tr::tr("Save the lesson as slides"),
                                                    QFileInfo(path_).completeBaseName() + ".pdf", "*.pdf");
  if (!path.isEmpty()) save_slides(path);
}

void LessonPlayer::save_slides(const QString& path) {
  if (export_slides(lesson_, boards_, path)) return;
  on_failure(fail(Tr::tr("cannot write the slides").toStdString(), Tr::tr("choose another folder").toStdString(),
                  {path.toStdString()})
                 .error());
}

QWidget* LessonPlayer::slider_page() {
  auto* tabs = new QTabWidget;
  for (const auto& [name, make] : lesson_views()) {
    const int tab = tabs->addTab(make(*session_), Tr::tr(name));
    if (lesson_.view == name) tabs->setCurrentIndex(tab);
  }
  QBoxLayout* controls = box(QBoxLayout::LeftToRight, {new KnobControl(*session_, lesson_.knob)}, 14);
  if (lesson_.knob.key != "scale") controls->addWidget(new KnobControl(*session_, size_knob()), 2);
  controls->addWidget(text_label(qt(lesson_.hint), Tone::plain, "lead"), 5);
  controls->setSpacing(32);
  controls->setStretch(0, 3);
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {make_verdict_bar(*session_), tabs});
  layout->setSpacing(0);
  layout->insertLayout(0, controls);
  layout->setStretch(2, 1);
  session_->background().on_failure = work_.on_failure;
  session_->open(lesson_.knob_draft);
  return page_of(layout);
}

QWidget* LessonPlayer::cure_page() {
  return over_buttons(
      slide_page(cure_slide(lesson_), qt(lesson_.cure + "\n" + lesson_.cure_sql + "\n" + lesson_.cure_pyspark)),
      {nullptr, copy_button(Tr::tr("Copy the SQL"), "copy SQL", lesson_.cure_sql),
       copy_button(Tr::tr("Copy the PySpark"), "copy PySpark", lesson_.cure_pyspark)});
}

QWidget* LessonPlayer::interview_page() {
  SlideView* view = slide_page(interview_slide(lesson_, false), qt(lesson_.interview));
  view->setObjectName("interview");
  show_answer_ = button(Tr::tr("Show a model answer"), [this, view] {
    QStringList paragraphs;
    for (const std::string& paragraph : lesson_.answer) paragraphs << qt(paragraph);
    view->show_slide(interview_slide(lesson_, true), paragraphs.join('\n'));
    next_->setFocus();
    show_answer_->setEnabled(false);
  });
  show_answer_->setObjectName("show answer");
  if (lesson_.interview.empty()) show_answer_->click();
  return over_buttons(view, {nullptr, show_answer_});
}

}  // namespace joinscope::gui
