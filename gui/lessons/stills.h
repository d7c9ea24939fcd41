#pragma once

#include <QPainter>
#include <vector>

#include "app/lesson/storyboard.h"

namespace joinscope::gui {

// The still of each run, side by side, with as much detail as can be read in them all.
void paint_stills(QPainter& painter, const QRectF& area, const std::vector<app::Storyboard>& boards);

}  // namespace joinscope::gui
