#include "gui/lessons/lesson_shelf.h"

#include <algorithm>
#include <climits>
#include <stop_token>
#include <utility>
#include <vector>

#include "app/files/files.h"
#include "app/lesson/lesson.h"
#include "gui/kit/canvas.h"
#include "gui/lessons/gallery_card.h"
#include "gui/lessons/lesson_progress.h"
#include "gui/lessons/lesson_words.h"
#include "gui/lessons/scene_painter.h"
#include "gui/lessons/slide_type.h"

namespace joinscope::gui {
namespace {

class LessonCard : public GalleryCard {
 public:
  LessonCard(std::filesystem::path file, const formats::Lesson& lesson, std::size_t number)
      : GalleryCard(qt(lesson_text(lesson.title)), qt(lesson_text(lesson.about))),
        path(std::move(file)),
        number_(number),
        is_quiz_(lesson.questions.size() > 1) {}

  const std::filesystem::path path;
  app::Scene still;
  LessonProgress progress;

 private:
  void paint(QPainter& painter) override {
    GalleryCard::paint(painter);
    const double line = fontMetrics().height();
    const QRectF picture(14, 12, width() - 28, height() - 6 * line - 16);
    if (is_quiz_) {
      write_line(painter, picture,
                 progress.asked > 0 ? QString("%1 / %2").arg(progress.right).arg(progress.asked) : "✓ ? ✗",
                 {2.4 * line, theme().accent, true, Qt::AlignHCenter});
    } else {
      paint_scene(painter, picture.adjusted(1.6 * line, 0, -1.6 * line, 0), still);
    }
    const bool is_done = progress.share >= 1;
    const QRectF mark(10, 10, 1.45 * line, 1.45 * line);
    draw_box(painter, mark, is_done ? theme().good : blend(theme().page, theme().line, 0.5), Qt::NoPen,
             mark.width() / 2);
    draw_text(painter, mark, is_done ? "✓" : QString::number(number_), is_done ? theme().page : theme().ink,
              Qt::AlignHCenter, true);
    draw_meter(painter, {14, height() - 5.6 * line, width() - 28.0, 3}, progress.share,
               is_done ? theme().good : theme().accent);
  }

  std::size_t number_;
  bool is_quiz_;
};

class LessonShelf : public QWidget {
 public:
  explicit LessonShelf(const std::vector<LessonCard*>& cards) : cards_(cards) {
    auto* grid = new CardGrid(17, 12.5);
    for (LessonCard* card : cards) grid->add(card);
    QLabel* heading = plain_label(Tr::tr("Lessons"), "subtitle");
    done_->setObjectName("lessons done");
    QBoxLayout* layout = box(QBoxLayout::TopToBottom, {grid});
    layout->insertLayout(0, box(QBoxLayout::LeftToRight, {heading, done_, nullptr}));
    setLayout(layout);
    pool_.setMaxThreadCount(1);
  }

  ~LessonShelf() override {
    stop_.request_stop();
    pool_.waitForDone();
  }

 private:
  void showEvent(QShowEvent* /*event*/) override {
    for (LessonCard* card : cards_) card->progress = LessonProgress::of(card->path);
    const auto done = std::ranges::count_if(cards_, [](const LessonCard* card) { return card->progress.share >= 1; });
    done_->setText(Tr::tr("%1 of %2 done").arg(done).arg(cards_.size()));
    // A window that opens on a file leaves the gallery at once, and needs no pictures.
    QTimer::singleShot(std::chrono::milliseconds(150), this, [this] {
      if (isVisible() && !std::exchange(has_asked_, true)) make_stills();
    });
  }

  // A lesson whose run fails has no picture, and says why when it is opened.
  void make_stills() {
    for (LessonCard* card : cards_) {
      pool_.start([card, stop = stop_.get_token()] {
        if (stop.stop_requested()) return;
        QMetaObject::invokeMethod(card,
                                  [card, still = app::lesson_thumbnail(card->path, {stop}).value_or(app::Scene{})] {
                                    card->still = still;
                                    card->update();
                                  });
      });
    }
  }

  std::vector<LessonCard*> cards_;
  QLabel* done_ = plain_label("", "faint");
  bool has_asked_ = false;
  std::stop_source stop_;
  QThreadPool pool_;
};

}  // namespace

QWidget* make_lesson_shelf(const QDir& folder, const std::function<void(const std::filesystem::path&)>& open) {
  std::vector<std::pair<QFileInfo, formats::Lesson>> lessons;
  for (const QFileInfo& file : folder.entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
    const std::string text = app::read_text_file(file.filesystemFilePath()).value_or("");
    lessons.emplace_back(file, formats::read_lesson(text, "").value_or(formats::Lesson{file.baseName().toStdString()}));
  }
  if (lessons.empty()) return nullptr;
  std::ranges::stable_sort(lessons, {}, [](const auto& one) { return one.second.order.value_or(INT_MAX); });
  std::vector<LessonCard*> cards;
  for (const auto& [file, lesson] : lessons) {
    auto* card = new LessonCard(file.filesystemCanonicalFilePath(), lesson, cards.size() + 1);
    card->setObjectName(file.baseName());
    QObject::connect(card, &QAbstractButton::clicked, [open, card] { open(card->path); });
    cards.push_back(card);
  }
  return new LessonShelf(cards);
}

}  // namespace joinscope::gui
