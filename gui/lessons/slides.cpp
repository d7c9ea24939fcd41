#include "gui/lessons/slides.h"

#include <QPdfWriter>
#include <algorithm>

#include "gui/lessons/case_chart.h"
#include "gui/lessons/lesson_words.h"
#include "gui/lessons/scene_painter.h"
#include "gui/lessons/slide_type.h"
#include "gui/lessons/stills.h"

namespace joinscope::gui {
namespace {

constexpr double heading_size = 27;
constexpr double body_size = 22;

// Returns the room that is left.
QRectF write_heading(QPainter& painter, const QRectF& area, const QString& text) {
  return below(area,
               write_prose(painter, top_of(area, 0.26 * area.height()), text, {heading_size, theme().ink, true}) + 22);
}

void paint_code_panel(QPainter& painter, const QRectF& area, const QString& name, const QString& code, double size) {
  write_line(painter, top_of(area, 30), name, {19, theme().faint, true});
  write_code(painter, below(area, area.top() + 36), code, size);
}

std::vector<Slide> all_slides(const app::PreparedLesson& lesson, const std::vector<app::Storyboard>& boards) {
  std::vector<Slide> slides{title_slide(lesson)};
  for (const app::PosedQuestion& question : lesson.questions)
    slides.insert(slides.end(), {question_slide(question, true), reveal_slide(question, {})});
  for (const app::Storyboard& board : boards) {
    for (std::size_t scene = 0; scene < board.scenes.size(); ++scene) slides.push_back(scene_slide(board, scene));
  }
  if (!lesson.takeaway.empty()) slides.push_back(picture_slide(lesson, boards));
  if (!lesson.cure.empty()) slides.push_back(cure_slide(lesson));
  if (!lesson.answer.empty()) slides.push_back(interview_slide(lesson, true));
  return slides;
}

}  // namespace

void paint_slide(QPainter& painter, const QRectF& device, const Slide& slide) {
  const double scale = std::min(device.width() / 1200, device.height() / 570);
  const QSizeF size = device.size() / scale;
  // On a very wide screen, lines would grow too long to read.
  const double side = std::max(40.0, (size.width() - 1400) / 2);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(device.topLeft());
  painter.scale(scale, scale);
  slide(painter, QRectF({0, 0}, size).adjusted(side, 28, -side, -22));
  painter.restore();
}

void SlideView::show_slide(Slide slide, const QString& words) {
  slide_ = std::move(slide);
  setAccessibleDescription(words);
  update();
}

void SlideView::paint(QPainter& painter) {
  if (slide_) paint_slide(painter, rect(), slide_);
}

Slide title_slide(const app::PreparedLesson& lesson) {
  return [&lesson](QPainter& painter, const QRectF& area) {
    const QRectF middle = area.adjusted(60, 0.3 * area.height(), -60, 0);
    const double end = write_prose(painter, top_of(middle, 160), qt(lesson.title), {54, theme().ink, true});
    draw_box(painter, {middle.left(), end + 12, 120, 6}, theme().accent, Qt::NoPen, 3);
    write_prose(painter, below(middle, end + 44), qt(lesson.about), {heading_size, theme().faint});
  };
}

Slide question_slide(const app::PosedQuestion& question, bool lists_choices) {
  return [&question, lists_choices](QPainter& painter, const QRectF& area) {
    const QString ask = with_figures(question.ask);
    const QString code = qt(question.code);
    const QRectF room = area.adjusted(0, 0, 0, lists_choices ? -90 : 0);
    const double ask_size = fitting_size(ask, {room.width(), 0.4 * room.height()}, 34, true);
    const double ask_height = prose_height(ask, room.width(), ask_size, true) + 26;
    const double code_size = fitting_code_size(code, {room.width(), room.height() - ask_height}, 22);
    const double top = room.top() + 0.42 * (room.height() - ask_height - code_height(code, code_size));
    write_prose(painter, below(room, top), ask, {ask_size, theme().ink, true});
    write_code(painter, top_of(below(room, top + ask_height), code_height(code, code_size)), code, code_size);
    if (!lists_choices) return;
    const double pitch = (area.width() + 16) / static_cast<double>(question.choices.size());
    for (QRectF place(area.left(), area.bottom() - 66, pitch - 16, 66); const std::string& choice : question.choices) {
      draw_box(painter, place, theme().page, QPen(theme().accent, 1.5), 10);
      write_line(painter, place.adjusted(14, 0, -14, 0), qt(choice), {body_size, theme().ink, false, Qt::AlignHCenter});
      place.translate(pitch, 0);
    }
  };
}

QString verdict_on(const app::PosedQuestion& question, std::optional<std::size_t> guess) {
  const QString right = qt(question.choices[question.right]);
  if (!guess) return Tr::tr("The answer is “%1”.").arg(right);
  if (guess == question.right) return Tr::tr("You are right. The answer is “%1”.").arg(right);
  return Tr::tr("You chose “%1”. The answer is “%2”.").arg(qt(question.choices[*guess]), right);
}

Slide reveal_slide(const app::PosedQuestion& question, std::optional<std::size_t> guess) {
  return [&question, guess](QPainter& painter, const QRectF& area) {
    double y = write_prose(painter, top_of(area, 84), with_figures(question.ask), {20, theme().faint}) + 14;
    const QColor colour = !guess || guess == question.right ? theme().good : theme().warning;
    write_line(painter, top_of(below(area, y), 40), verdict_on(question, guess), {heading_size, colour, true});
    y = write_prose(painter, top_of(below(area, y + 52), 125), with_figures(question.reveal), {body_size}) + 24;
    const QRectF rest = below(area, paint_chart(painter, below(area, y), question.chart, 21) + 16);
    const QString code = qt(question.code);
    if (const double size = fitting_code_size(code, rest.size(), 20); size >= 16)
      write_code(painter, top_of(rest, code_height(code, size)), code, size);
  };
}

Slide scene_slide(const app::Storyboard& board, std::size_t scene, double progress) {
  return [&board, scene, progress](QPainter& painter, const QRectF& area) {
    constexpr double caption_height = 88;
    const app::Scene& now = board.scenes[scene];
    const QRectF title(area.left(), area.top() - 12, area.width(), 32);
    write_line(painter, title, translated(now.title), {23, theme().ink, true});
    write_line(painter, title, Tr::tr("%1 · step %2 of %3").arg(qt(board.name)).arg(scene + 1).arg(board.scenes.size()),
               {16, theme().faint, false, Qt::AlignRight});
    write_prose(painter, top_of(below(area, title.bottom() + 4), 54), translated(now.caption).trimmed(), {19});
    paint_scene(painter, area.adjusted(0, caption_height, 0, 8), now, scene > 0 ? &board.scenes[scene - 1] : nullptr,
                progress);
  };
}

Slide picture_slide(const app::PreparedLesson& lesson, const std::vector<app::Storyboard>& boards) {
  return [&lesson, &boards](QPainter& painter, const QRectF& area) {
    const QRectF title(area.left(), area.top() - 12, area.width(), 64);
    const double top = write_prose(painter, title, with_figures(lesson.takeaway), {23, theme().ink, true}) + 12;
    const QRectF rest = below(area, top).adjusted(0, 0, 0, 10);
    const double chart_height =
        boards.empty() ? rest.height() : chart_heading_height + 32.0 * static_cast<double>(lesson.picture.cases.size());
    paint_stills(painter, top_of(rest, rest.height() - chart_height - 10), boards);
    paint_chart(painter, below(rest, rest.bottom() - chart_height), lesson.picture, 18);
  };
}

Slide cure_slide(const app::PreparedLesson& lesson) {
  return [&lesson](QPainter& painter, const QRectF& area) {
    const QString sql = qt(lesson.cure_sql);
    const QString pyspark = qt(lesson.cure_pyspark);
    const QString says = with_figures(lesson.cure);
    const double heading = std::min(prose_height(says, area.width(), heading_size, true), 0.26 * area.height()) + 30;
    // The code with the longer lines gets the wider panel.
    const double share = std::clamp(code_width(sql, 1) / (code_width(sql, 1) + code_width(pyspark, 1)), 0.38, 0.62);
    const QSizeF left((area.width() - 20) * share, area.height() - heading - 36);
    const QSizeF right(area.width() - 20 - left.width(), left.height());
    const double size = std::min(fitting_code_size(sql, left, 24), fitting_code_size(pyspark, right, 24));

    const double height = std::max(code_height(sql, size), code_height(pyspark, size)) + 36;
    const double top = area.top() + 0.42 * (area.height() - heading - height);
    write_heading(painter, area.translated(0, top - area.top()), says);
    paint_code_panel(painter, {area.left(), top + heading, left.width(), height}, "SQL", sql, size);
    paint_code_panel(painter, {area.right() - right.width(), top + heading, right.width(), height}, "PySpark", pyspark,
                     size);
  };
}

Slide interview_slide(const app::PreparedLesson& lesson, bool shows_answer) {
  return [&lesson, shows_answer](QPainter& painter, const QRectF& area) {
    const QString question =
        lesson.interview.empty() ? Tr::tr("The two-minute answer") : with_figures(lesson.interview);
    if (!shows_answer) {
      const QRectF middle = area.adjusted(60, 0.28 * area.height(), -60, 0);
      write_line(painter, top_of(middle, 30), Tr::tr("An interviewer asks"), {body_size, theme().accent, true});
      const double end =
          write_prose(painter, top_of(below(middle, middle.top() + 46), 200), question, {38, theme().ink, true});
      write_prose(painter, below(middle, end + 20), Tr::tr("Answer aloud first. You have two minutes."),
                  {body_size, theme().faint});
      return;
    }
    QStringList paragraphs;
    for (const std::string& paragraph : lesson.answer) paragraphs << with_figures(paragraph);
    const QRectF rest = write_heading(painter, area, question);
    const double end = write_prose(painter, rest.adjusted(26, 0, 0, 0), paragraphs.join('\n'), {26});
    draw_box(painter, {rest.left(), rest.top(), 5, end - rest.top()}, theme().accent, Qt::NoPen, 2.5);
  };
}

std::size_t right_guesses(const app::PreparedLesson& lesson, const std::vector<std::optional<std::size_t>>& guesses) {
  std::size_t right = 0;
  for (std::size_t at = 0; at < guesses.size(); ++at) right += guesses[at] == lesson.questions[at].right ? 1 : 0;
  return right;
}

Slide score_slide(const app::PreparedLesson& lesson, const std::vector<std::optional<std::size_t>>& guesses) {
  return [&lesson, &guesses](QPainter& painter, const QRectF& area) {
    const std::size_t right = right_guesses(lesson, guesses);
    const QRectF ring(area.left() + 20, area.center().y() - 120, 240, 240);
    painter.setPen(QPen(blend(theme().page, theme().line, 0.6), 20));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(ring);
    painter.setPen(QPen(theme().good, 20, Qt::SolidLine, Qt::FlatCap));
    painter.drawArc(ring, 90 * 16, -static_cast<int>(right * 360 * 16 / guesses.size()));
    write_line(painter, ring.adjusted(30, -24, -30, 0), QString::number(right),
               {76, theme().ink, true, Qt::AlignHCenter});
    write_line(painter, ring.adjusted(30, 104, -30, 0), Tr::tr("right, of %1").arg(guesses.size()),
               {20, theme().faint, false, Qt::AlignHCenter});

    const auto rows = static_cast<double>(guesses.size() + 1);
    const double height = std::min(area.height() / rows, 52.0);
    QRectF row(ring.right() + 50, area.center().y() - height * rows / 2, 0, height);
    row.setRight(area.right());
    const double size = std::min(0.48 * height, 16.0);
    // A mark beside a claim would read as a verdict on the claim, so it has a column of its own.
    const auto write_results = [&](const QString& answer, const QString& guess, const QColor& colour) {
      write_line(painter, row.adjusted(row.width() - 170, 0, -100, 0), answer, {size, theme().faint, true});
      write_line(painter, row.adjusted(row.width() - 90, 0, 0, 0), guess, {size, colour, true});
    };
    write_results(Tr::tr("Answer"), Tr::tr("You were"), theme().faint);
    for (std::size_t at = 0; at < guesses.size(); ++at) {
      const app::PosedQuestion& question = lesson.questions[at];
      const bool is_right = guesses[at] == question.right;
      row.translate(0, height);
      draw_line(painter, row.topLeft(), row.topRight(), blend(theme().page, theme().line, 0.6));
      write_line(painter, row.adjusted(0, 0, -186, 0), with_figures(question.ask), {size});
      write_results(qt(question.choices[question.right]),
                    is_right      ? Tr::tr("right")
                    : guesses[at] ? Tr::tr("wrong")
                                  : "–",
                    is_right      ? theme().good
                    : guesses[at] ? theme().bad
                                  : theme().faint);
    }
  };
}

bool export_slides(const app::PreparedLesson& lesson, const std::vector<app::Storyboard>& boards, const QString& path) {
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly)) return false;
  QPdfWriter pdf(&file);
  pdf.setTitle(qt(lesson.title));
  pdf.setCreator("joinscope");
  pdf.setResolution(96);
  pdf.setPageLayout({QPageSize(QSizeF(540, 960), QPageSize::Point), QPageLayout::Landscape, {}});
  QPainter painter;
  if (!painter.begin(&pdf)) return false;
  const QRectF page(0, 0, pdf.width(), pdf.height());
  for (int number = 0; const Slide& slide : all_slides(lesson, boards)) {
    if (number++ > 0) pdf.newPage();
    painter.fillRect(page, theme().page);
    paint_slide(painter, page.adjusted(0, 14, 0, -36), slide);
    const QRectF foot(43, page.bottom() - 36, page.width() - 86, 24);
    write_line(painter, foot, qt(lesson.title), {13, theme().faint});
    write_line(painter, foot, QString::number(number), {13, theme().faint, false, Qt::AlignRight});
  }
  return painter.end() && file.commit();
}

}  // namespace joinscope::gui
