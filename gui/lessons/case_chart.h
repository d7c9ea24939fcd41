#pragma once

#include <QPainter>

#include "app/lesson/lesson.h"

namespace joinscope::gui {

inline constexpr double chart_heading_height = 34;

// A row for each case, and a column of bars for each figure. Returns where it ends.
double paint_chart(QPainter& painter, const QRectF& area, const app::CaseChart& chart, double size);

}  // namespace joinscope::gui
