#pragma once

#include "gui/kit/theme.h"

// Text for slides. Sizes are in the painter's own units, so a window, a projector and a PDF all break lines alike.
namespace joinscope::gui {

struct Type {
  double size = 20;
  QColor colour = theme().ink;
  bool bold = false;
  Qt::Alignment alignment = Qt::AlignLeft;
};

QRectF below(QRectF area, double top);
QRectF top_of(QRectF area, double height);

double text_width(const QString& text, double size, bool bold = false);

// One line in the middle of the area's height. It is made smaller if it is too wide.
void write_line(QPainter& painter, const QRectF& area, const QString& text, const Type& type);

// The largest size up to `most` at which the paragraphs fit, and their height at a size.
double fitting_size(const QString& text, QSizeF room, double most, bool bold = false);
double prose_height(const QString& text, double width, double size, bool bold = false);
// Paragraphs from the top, made smaller until they fit. Returns where they end.
double write_prose(QPainter& painter, const QRectF& area, const QString& text, const Type& type);

double fitting_code_size(const QString& code, QSizeF room, double most);
// SQL, Python or a plan, on a panel that fills the area.
void write_code(QPainter& painter, const QRectF& area, const QString& code, double size);
double code_width(const QString& code, double size);  // of its longest line
double code_height(const QString& code, double size);

}  // namespace joinscope::gui
