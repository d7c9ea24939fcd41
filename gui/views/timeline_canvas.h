#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gui/kit/canvas.h"
#include "model/report/report.h"
#include "model/report/task_lanes.h"

namespace joinscope::gui {

// Runs on one time axis: for each, its stages above every task of every executor.
class TimelineCanvas : public Canvas {
 public:
  struct Run {
    QString title;
    std::shared_ptr<const RunReport> report;
    std::shared_ptr<TaskLanes> lanes;  // made here
  };

  TimelineCanvas();

  void show_runs(std::vector<Run> runs, std::optional<int> selected_stage);
  void show_span(Range span);
  void zoom(double factor, double about);
  Range span() const { return span_; }

  // What lies after the playhead is dimmed.
  void set_playhead(std::optional<double> time);
  std::optional<double> playhead() const { return playhead_; }

  std::function<void(std::optional<int>)> on_stage_clicked;
  std::function<void()> on_fit;

 protected:
  void paint(QPainter& painter) override;
  QString tip_at(QPointF point) override;
  void clicked(QPointF point) override;
  void dragged(QPointF from, QPointF to) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QRectF plot() const;
  double x_of(double time) const;
  double time_at(double x) const;
  std::pair<const Run*, const TaskSpan*> task_at(QPointF point) const;

  void paint_axis(QPainter& painter);
  double paint_stages(QPainter& painter, const Run& run, const QRectF& area, bool selectable);
  void paint_tasks(QPainter& painter, const Run& run, const QRectF& area, std::optional<int> stage) const;
  void paint_executors(QPainter& painter, const Run& run, const QRectF& area) const;
  void paint_stragglers(QPainter& painter, const Run& run, const QRectF& area) const;
  void paint_playhead(QPainter& painter) const;

  std::vector<Run> runs_;
  std::vector<QRectF> task_areas_;  // of each run, as last painted
  std::optional<int> selected_stage_;
  Range span_{0, 1};
  std::optional<double> playhead_;
};

}  // namespace joinscope::gui
