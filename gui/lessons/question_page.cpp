#include "gui/lessons/question_page.h"

#include <algorithm>

#include "gui/lessons/slide_type.h"
#include "gui/lessons/slides.h"

namespace joinscope::gui {
namespace {

// Its text grows with it, as that of a slide does.
class ChoiceButton : public QAbstractButton {
 public:
  ChoiceButton(const std::vector<std::string>& choices, int number) : words_(qt(choices[number])), number_(number) {
    for (const std::string& choice : choices) widest_ = std::max(widest_, text_width(qt(choice), 1));
    constexpr int digits = 9;
    setObjectName(QString("choice %1").arg(number));
    setAccessibleName(words_);
    if (number < digits) setShortcut(QKeySequence(QString::number(number + 1)));
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  }

 private:
  void keyPressEvent(QKeyEvent* event) override {
    event->key() == Qt::Key_Return ? click() : QAbstractButton::keyPressEvent(event);
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool lit = hasFocus() || underMouse();
    const double size = std::min(0.29 * height(), parentWidget()->width() / 56.0);
    draw_box(painter, QRectF(rect()).adjusted(2, 2, -2, -2), blend(theme().page, theme().accent, lit ? 0.16 : 0.05),
             QPen(theme().accent, lit ? 2.5 : 1), 0.45 * size);
    write_line(painter, QRectF(rect()).adjusted(0.8 * size, 0, 0, 0), QString::number(number_ + 1),
               {0.75 * size, theme().accent, true});
    const QRectF room = QRectF(rect()).adjusted(2 * size, 0, -size, 0);
    write_line(painter, room, words_, {std::min(size, room.width() / widest_), theme().ink, false, Qt::AlignHCenter});
  }

  QString words_;
  int number_;
  double widest_ = 1;  // of all the choices, which have one size so that none stands out
};

// The buttons stand on the slide's own ground, in line with its margins.
class ChoiceRow : public Canvas {
 public:
  ChoiceRow() {
    setFocusPolicy(Qt::NoFocus);
    setLayout(box(QBoxLayout::LeftToRight, {}));
  }

 private:
  void paint(QPainter& /*painter*/) override {}
  void resizeEvent(QResizeEvent* /*event*/) override {
    layout()->setContentsMargins(width() / 31, 0, width() / 31, 3 * height() / 10);
  }
};

}  // namespace

QWidget* make_question_page(const app::PosedQuestion& question, const std::function<void(std::size_t)>& on_guess,
                            const std::function<void()>& on_explore) {
  auto* view = new SlideView;
  view->setObjectName("question");
  view->show_slide(question_slide(question, false), qt(question.ask));
  auto* choices = new ChoiceRow;
  auto* after = new QWidget;
  QPushButton* explore = button(Tr::tr("Explore it in the workbench"), on_explore);
  explore->setObjectName("explore");
  after->setLayout(box(QBoxLayout::LeftToRight, {nullptr, explore}, 8));
  for (std::size_t guess = 0; guess < question.choices.size(); ++guess) {
    auto* choice = new ChoiceButton(question.choices, static_cast<int>(guess));
    choices->layout()->addWidget(choice);
    QObject::connect(choice, &QAbstractButton::clicked, view, [=, &question] {
      view->show_slide(reveal_slide(question, guess), verdict_on(question, guess) + " " + qt(question.reveal));
      on_guess(guess);
      choices->hide();
      after->show();
    });
  }
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {view, choices, after});
  layout->setSpacing(0);
  layout->setStretch(0, 5);
  layout->setStretch(1, 1);
  auto* page = new QWidget;
  page->setLayout(layout);
  after->hide();
  return page;
}

}  // namespace joinscope::gui
