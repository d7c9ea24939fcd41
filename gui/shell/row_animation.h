#pragma once

#include <vector>

#include "app/lesson/lesson.h"
#include "gui/kit/canvas.h"

namespace joinscope::gui {

// Rows as dots that fly from the executors that read them to the executors that need them. Cases stand side by side.
class RowAnimation : public Canvas {
 public:
  RowAnimation();

  void show_moves(std::vector<app::RowMoves> moves, const QString& notice = {});
  void replay();
  void set_progress(double progress);  // from 0 to 1
  bool has_moves() const { return !moves_.empty(); }

 private:
  void paint(QPainter& painter) override;
  void paint_case(QPainter& painter, const app::RowMoves& moves, const QRectF& area) const;
  void showEvent(QShowEvent* /*event*/) override { replay(); }
  void hideEvent(QHideEvent* /*event*/) override { clock_.stop(); }

  std::vector<app::RowMoves> moves_;
  QString notice_;
  double rows_per_dot_ = 1;
  double progress_ = 0;
  QVariantAnimation clock_;
};

}  // namespace joinscope::gui
