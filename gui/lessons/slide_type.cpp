#include "gui/lessons/slide_type.h"

#include <algorithm>
#include <array>
#include <functional>

#include "gui/kit/canvas.h"

namespace joinscope::gui {
namespace {

// Fonts have whole pixel sizes, so text is laid out at this one and then scaled.
constexpr double drawn_size = 40;
constexpr double prose_leading = 1.36;
constexpr double code_leading = 1.45;
constexpr double code_margin = 18;

QFont slide_font(bool bold, bool is_code = false) {
  QFont font = is_code ? QFont("monospace") : QApplication::font();
  if (is_code) font.setStyleHint(QFont::Monospace);
  font.setPixelSize(static_cast<int>(drawn_size));
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

// Calls `draw` with the origin at `corner`, in units at which the slide font has `size`.
void at_size(QPainter& painter, QPointF corner, double size, const std::function<void()>& draw) {
  painter.save();
  painter.translate(corner);
  painter.scale(size / drawn_size, size / drawn_size);
  draw();
  painter.restore();
}

// Returns the height. It draws only if there is a painter.
double lay_out_prose(QPainter* painter, const QString& text, double width, bool bold, Qt::Alignment alignment) {
  double y = 0;
  for (const QString& paragraph : text.split('\n')) {
    if (y > 0) y += 0.7 * drawn_size;
    QTextLayout layout(paragraph, slide_font(bold));
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
      line.setLineWidth(width);
      line.setPosition({0, y});
      y += prose_leading * drawn_size;
    }
    layout.endLayout();
    if (painter != nullptr) layout.draw(painter, {0, 0});
  }
  return y;
}

// A smaller width that takes no more lines, so that the last line of a heading is not one word.
double balanced_width(const QString& text, double width) {
  const auto height_at = [&](double one) { return lay_out_prose(nullptr, text, one, true, Qt::AlignLeft); };
  const double height = height_at(width);
  const double step = width / 20;
  while (height > prose_leading * drawn_size && width > 14 * step && height_at(width - step) <= height) width -= step;
  return width;
}

QList<QTextLayout::FormatRange> code_colours(const QString& line) {
  // The groups are: keywords and operators of a plan, literals, hints and exchanges, comments.
  static const QRegularExpression tokens(
      R"((?<!\.)\b([A-Z]{2,}|for|in|True|False|\w+Join|HashAggregate|Sort)\b|("[^"]*"|'[^']*'|\b\d+\b)|)"
      R"((/\*\+.*?\*/|\w*Exchange\b)|(-- .*|# .*))");
  const std::array colours{theme().accent, theme().good, theme().warning, theme().faint};
  QList<QTextLayout::FormatRange> ranges;
  for (const QRegularExpressionMatch& match : tokens.globalMatch(line)) {
    ranges.append({static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), {}});
    ranges.back().format.setForeground(colours[match.lastCapturedIndex() - 1]);
  }
  return ranges;
}

}  // namespace

QRectF below(QRectF area, double top) {
  area.setTop(top);
  return area;
}

QRectF top_of(QRectF area, double height) {
  area.setHeight(height);
  return area;
}

// Each frame of an animation asks for the same few words many times.
double text_width(const QString& text, double size, bool bold) {
  static std::array<QCache<QString, double>, 2> known{QCache<QString, double>(4000), QCache<QString, double>(4000)};
  QCache<QString, double>& widths = known[bold ? 1 : 0];
  if (!widths.contains(text)) widths.insert(text, new double(QFontMetricsF(slide_font(bold)).horizontalAdvance(text)));
  return *widths[text] * size / drawn_size;
}

void write_line(QPainter& painter, const QRectF& area, const QString& text, const Type& type) {
  if (text.isEmpty() || area.width() <= 0) return;
  const double size = std::min(type.size, area.width() / text_width(text, 1, type.bold));
  at_size(painter, area.topLeft(), size, [&] {
    painter.setFont(slide_font(type.bold));
    painter.setPen(type.colour);
    painter.drawText(QRectF({0, 0}, area.size() * drawn_size / size),
                     static_cast<int>(type.alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip, text);
  });
}

double prose_height(const QString& text, double width, double size, bool bold) {
  return lay_out_prose(nullptr, text, width * drawn_size / size, bold, Qt::AlignLeft) * size / drawn_size;
}

double fitting_size(const QString& text, QSizeF room, double most, bool bold) {
  constexpr double least = 6;
  double size = most;
  while (size > least && prose_height(text, room.width(), size, bold) > room.height()) size *= 0.94;
  return size;
}

double write_prose(QPainter& painter, const QRectF& area, const QString& text, const Type& type) {
  const double size = fitting_size(text, area.size(), type.size, type.bold);
  double height = 0;
  at_size(painter, area.topLeft(), size, [&] {
    painter.setPen(type.colour);
    const double width = area.width() * drawn_size / size;
    height = lay_out_prose(&painter, text, type.bold ? balanced_width(text, width) : width, type.bold, type.alignment);
  });
  return area.top() + height * size / drawn_size;
}

double code_height(const QString& code, double size) {
  return static_cast<double>(code.count('\n') + 1) * code_leading * size + 2 * code_margin;
}

double code_width(const QString& code, double size) {
  return std::max(QFontMetricsF(slide_font(false, true)).size(0, code).width(), 1.0) * size / drawn_size;
}

double fitting_code_size(const QString& code, QSizeF room, double most) {
  return std::min({most, (room.width() - 2 * code_margin) / code_width(code, 1),
                   (room.height() - 2 * code_margin) / (code_height(code, 1) - 2 * code_margin)});
}

void write_code(QPainter& painter, const QRectF& area, const QString& code, double size) {
  draw_box(painter, area, theme().panel, theme().line, 10);
  at_size(painter, area.topLeft() + QPointF(code_margin, code_margin), size, [&] {
    painter.setPen(theme().ink);
    for (QPointF corner; const QString& line : code.split('\n')) {
      QTextLayout layout(line, slide_font(false, true));
      layout.setFormats(code_colours(line));
      layout.beginLayout();
      layout.createLine();
      layout.endLayout();
      layout.draw(&painter, corner);
      corner.ry() += code_leading * drawn_size;
    }
  });
}

}  // namespace joinscope::gui
