#include "gui/lessons/case_chart.h"

#include <algorithm>
#include <array>

#include "gui/kit/canvas.h"
#include "gui/lessons/lesson_words.h"
#include "gui/lessons/slide_type.h"

namespace joinscope::gui {
namespace {

// These are sizes of one thing, so their columns share a scale.
bool is_size_of_broadcast(const app::CaseBars& bars) {
  return std::ranges::contains(
      std::array{"estimate", "collected", "built", "driver_peak", "executor_copy", "cluster_copies"}, bars.figure);
}

void paint_bars(QPainter& painter, const QRectF& column, const app::CaseChart& chart, const app::CaseBars& figure,
                double row_height, double size) {
  write_line(painter, top_of(column, 30), figure_heading(figure.figure), {0.85 * size, theme().faint, true});
  double most = 0;
  double label = 0;
  for (const app::CaseBars& other : chart.figures) {
    if (&other != &figure && !(is_size_of_broadcast(figure) && is_size_of_broadcast(other))) continue;
    for (const app::CaseBars::Bar& bar : other.bars) {
      most = std::max(most, bar.number.value_or(0));
      label = std::max(label, text_width(with_figures(bar.text), size, true) + 12);
    }
  }
  QRectF row(column.left(), column.top() + chart_heading_height, column.width(), row_height);
  for (std::size_t at = 0; at < figure.bars.size(); ++at, row.translate(0, row_height)) {
    const app::CaseBars::Bar& bar = figure.bars[at];
    const Outcome outcome = chart.cases[at].outcome;
    if (is_failure(outcome) && figure.figure == "seconds") {
      write_line(painter, row, outcome_name(outcome), {size, theme().bad, true});
    } else if (!bar.number || (is_failure(outcome) && figure.figure == "spill")) {
      write_line(painter, row, "–", {size, theme().faint});
    } else if (std::ranges::count_if(figure.bars, [](const auto& one) { return one.number.has_value(); }) == 1) {
      // A bar that is alone compares nothing.
      write_line(painter, row, with_figures(bar.text),
                 {figure.bars.size() == 1 ? 1.7 * size : size, theme().ink, true});
    } else {
      const double length = std::max(most > 0 ? (row.width() - label) * *bar.number / most : 0, 3.0);
      const double thickness = std::min(0.55 * row_height, 44.0);
      draw_box(painter, {row.left(), row.center().y() - thickness / 2, length, thickness},
               stage_colour(static_cast<int>(at)), Qt::NoPen, std::min(5.0, length / 2));
      write_line(painter, row.adjusted(length + 10, 0, 0, 0), with_figures(bar.text), {size, theme().ink, true});
    }
  }
}

}  // namespace

double paint_chart(QPainter& painter, const QRectF& area, const app::CaseChart& chart, double size) {
  const double row_height =
      std::min((area.height() - chart_heading_height) / static_cast<double>(chart.cases.size()), 4.4 * size);
  const double names = 0.25 * area.width();
  const bool names_outcome = std::ranges::contains(chart.figures, "seconds", &app::CaseBars::figure);
  write_line(painter, {area.topLeft(), QSizeF(names - 20, 30)}, Tr::tr("Predicted at full size"),
             {0.85 * size, theme().faint});
  QRectF row(area.left(), area.top() + chart_heading_height, area.width(), row_height);
  for (const app::CaseSummary& one : chart.cases) {
    draw_line(painter, row.topLeft(), row.topRight(), theme().line);
    const QRectF name(row.left(), row.center().y() - 0.65 * size, names - 20, 1.3 * size);
    const bool has_room = !one.joins.empty() && row_height > 2.3 * size;
    const bool says_failure = is_failure(one.outcome) && !names_outcome;
    write_line(painter, name.translated(0, has_room ? -0.45 * size : 0),
               says_failure ? Tr::tr("%1 (fails)").arg(qt(one.name)) : qt(one.name),
               {size, says_failure ? theme().bad : theme().ink, true});
    if (has_room)
      write_line(painter, name.translated(0, 0.65 * size), translated_text(one.joins), {0.75 * size, theme().faint});
    row.translate(0, row_height);
  }
  const double pitch = (area.width() - names) / static_cast<double>(chart.figures.size());
  for (QRectF column(area.left() + names, area.top(), pitch - 28, area.height());
       const app::CaseBars& figure : chart.figures) {
    paint_bars(painter, column, chart, figure, row_height, size);
    column.translate(pitch, 0);
  }
  return row.top();
}

}  // namespace joinscope::gui
