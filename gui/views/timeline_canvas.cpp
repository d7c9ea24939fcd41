#include "gui/views/timeline_canvas.h"

#include <algorithm>
#include <cmath>

#include "model/report/answer_tables.h"
#include "model/report/culprit.h"

namespace joinscope::gui {
namespace {

// The stages' colours are the same in both themes, and so is the text on them.
const QColor ink_on_stage(0x10151C);

QString stage_tip(const StageReport& stage) {
  QStringList lines{stage_title(stage),
                    Tr::tr("%1 in %2; median %3, longest %4")
                        .arg(tasks_label(static_cast<double>(stage.tasks)), seconds_label(stage_length(stage)),
                             seconds_label(stage.median_task_seconds), seconds_label(stage.max_task_seconds))};
  if (stage.critical) lines << Tr::tr("On the critical path");
  for (const std::string& key : stage.hot_keys) lines << qt(key);
  return lines.join('\n');
}

// A frame costs by the lane, and more lanes than this cannot be told apart on any screen.
std::size_t lanes_in(int pixels) { return std::min(pixels, 640); }

void draw_cross(QPainter& painter, QPointF at) {
  for (const QPen& pen : {QPen(theme().page, 5, Qt::SolidLine, Qt::RoundCap), QPen(theme().bad, 2.2)}) {
    draw_line(painter, at + QPointF(-4, -4), at + QPointF(4, 4), pen);
    draw_line(painter, at + QPointF(-4, 4), at + QPointF(4, -4), pen);
  }
}

void label_bar(QPainter& painter, const QRectF& bar, const QString& text, const QString& brief, const QColor& colour) {
  const QFontMetrics metrics = painter.fontMetrics();
  if (bar.height() < 0.9 * metrics.height() || bar.width() < metrics.horizontalAdvance(brief) + 7) return;
  draw_text(painter, bar.adjusted(4, 0, -1, 0), bar.width() > 4 * metrics.height() ? text : brief, colour);
}

}  // namespace

TimelineCanvas::TimelineCanvas() { setAccessibleName(Tr::tr("Timeline of tasks")); }

void TimelineCanvas::show_runs(std::vector<Run> runs, std::optional<int> selected_stage) {
  std::erase_if(runs, [](const Run& run) { return !run.report || !run.report->timeline; });
  for (Run& run : runs) {
    const auto known = std::ranges::find(runs_, run.report, &Run::report);
    run.marks = known != runs_.end() ? known->marks : std::make_shared<TimelineMarks>(*run.report);
  }
  runs_ = std::move(runs);
  task_areas_.clear();
  selected_stage_ = selected_stage;
  update();
}

void TimelineCanvas::show_span(Range span) {
  const double low = std::max(span.low, 0.0);
  span_ = {low, low + std::clamp(span.high - span.low, 1e-3, 1e12)};
  update();
}

void TimelineCanvas::colour_by(TaskColouring colouring) {
  colouring_ = colouring;
  update();
}

void TimelineCanvas::zoom(double factor, double about) {
  show_span({about - (about - span_.low) / factor, about + (span_.high - about) / factor});
}

void TimelineCanvas::set_playhead(std::optional<double> time) {
  playhead_ = time;
  update();
}

QRectF TimelineCanvas::plot() const {
  return QRectF(rect()).adjusted(6.4 * line_height(), 1.8 * line_height(), -16, -2 * line_height());
}
double TimelineCanvas::x_of(double time) const {
  return plot().left() + plot().width() * std::clamp((time - span_.low) / (span_.high - span_.low), 0.0, 1.0);
}
QRectF TimelineCanvas::bar_of(const Run& run, Range span, double top, double height) const {
  const double from = span.low - run.origin;
  const double to = span.high - run.origin;
  if (to <= span_.low || from >= span_.high) return {};
  return {x_of(from), top, std::max(x_of(to) - x_of(from) - 1, 1.0), height};
}
double TimelineCanvas::time_at(double x) const {
  return span_.low + (x - plot().left()) / plot().width() * (span_.high - span_.low);
}

void TimelineCanvas::paint(QPainter& painter) {
  if (runs_.empty()) return paint_notice(painter, Tr::tr("This run has no tasks to show."));
  if (plot().width() < 10 || plot().height() < 60) return;
  paint_axis(painter);
  task_areas_.clear();
  const double share = plot().height() / static_cast<double>(runs_.size());
  for (const Run& run : runs_) {
    const bool current = &run == &runs_.back();
    QRectF area(plot().left(), plot().top() + share * static_cast<double>(task_areas_.size()), plot().width(),
                share - 8);
    if (!run.title.isEmpty()) {
      const QRectF band(0, area.top(), width(), 1.4 * line_height());
      painter.fillRect(band, theme().panel);
      draw_text(painter, band.adjusted(10, 0, -10, 0), run.title, theme().ink, Qt::AlignLeft, true);
      area.setTop(band.bottom() + 4);
    }
    area.setTop(paint_driver(painter, run, paint_queries(painter, run, area.top(), current)));
    area.setTop(paint_stages(painter, run, area, current) + 8);
    const auto slots = static_cast<double>(std::max(run.marks->lanes.slots(), 1UZ));
    area.setHeight(std::clamp(area.height(), 1.0, 3 * line_height() * slots));
    task_areas_.push_back(area);
    paint_tasks(painter, run, area, current ? selected_stage_ : std::nullopt);
    paint_executors(painter, run, area);
    paint_stragglers(painter, run, area);
    paint_failures(painter, run, area);
  }
  paint_playhead(painter);
  paint_legend(painter);
}

void TimelineCanvas::paint_legend(QPainter& painter) const {
  QPointF at(plot().left(), height() - line_height());
  if (colouring_ == TaskColouring::by_phase) {
    at.setX(draw_legend(painter, at,
                        {{theme().read, Tr::tr("read")},
                         {theme().compute, Tr::tr("compute")},
                         {theme().spill, Tr::tr("spill")},
                         {theme().write, Tr::tr("write")}}));
  }
  const auto outlined = [&](const QColor& edge, const QString& name) {
    draw_box(painter, {at.x(), at.y() - 5, 10, 10}, Qt::transparent, QPen(edge, 1.5), 1);
    at.setX(draw_legend(painter, at, {{Qt::transparent, name}}));
  };
  outlined(theme().ink, Tr::tr("critical path"));
  outlined(theme().alarm, Tr::tr("straggler"));
  draw_cross(painter, at + QPointF(5, 0));
  at.setX(draw_legend(painter, at, {{Qt::transparent, Tr::tr("failed task")}, {theme().faint, Tr::tr("killed task")}}));
  painter.fillRect(QRectF(at.x(), at.y() - 5, 10, 10), QBrush(theme().faint, Qt::BDiagPattern));
  outlined(theme().line, Tr::tr("no executor"));
}

void TimelineCanvas::paint_lane_name(QPainter& painter, double top, const QString& name) const {
  draw_text(painter, {0, top, plot().left() - 8, 1.2 * line_height()}, name, theme().faint, Qt::AlignRight);
}

double TimelineCanvas::paint_queries(QPainter& painter, const Run& run, double top, bool selectable) {
  if (run.report->queries.size() < 2 && run.report->producer != Producer::observed) return top;
  if (run.marks->queries.empty()) return top;
  paint_lane_name(painter, top, Tr::tr("Queries"));
  const double tall = 1.25 * line_height();
  for (double painted_to = 0; const QueryReport* query : run.marks->queries) {
    const QRectF bar = bar_of(run, {*query->start, *query->start + *query->seconds}, top, tall);
    const bool failed = is_failure(query->outcome);
    if (bar.isNull() || (!failed && bar.width() < 2 && std::abs(bar.left() - painted_to) < 1)) continue;
    painted_to = bar.left();
    painter.fillRect(bar, failed ? theme().bad : blend(theme().page, theme().accent, 0.3));
    if (bar.width() < 3 && !failed) continue;
    const QString name = query_name(*query);
    label_bar(painter, bar, failed ? outcome_name(query->outcome) + " · " + name : name, QString::number(query->id),
              failed ? theme().page : theme().ink);
    const auto choose = [this, id = query->id] { on_query_clicked(id); };
    add_spot(painter, bar.adjusted(-1, 0, 1, 0),
             name + "\n" + outcome_name(query->outcome) + " · " + seconds_label(query->seconds),
             selectable && on_query_clicked ? std::function(choose) : nullptr);
  }
  return top + tall + 3;
}

double TimelineCanvas::paint_driver(QPainter& painter, const Run& run, double top) {
  paint_lane_name(painter, top, Tr::tr("Driver"));
  const double tall = 1.25 * line_height();
  draw_line(painter, {plot().left(), top + tall / 2}, {plot().right(), top + tall / 2}, theme().line);
  for (double painted_to = 0; const auto& [span, work] : run.marks->gaps) {
    const QRectF bar = bar_of(run, span, top, tall);
    if (bar.isNull() || (bar.width() <= 1 && (bar.right() < painted_to + 1 || span.high - span.low < 0.01))) continue;
    painted_to = bar.right();
    painter.fillRect(bar, blend(theme().page, theme().faint, 0.35));
    if (bar.width() < 3) continue;
    const QString length = seconds_label(span.high - span.low);
    const QString text = (work ? driver_work_name(*work) : Tr::tr("No stage runs")) + " · " + length;
    label_bar(painter, bar, bar.width() > 8 * line_height() ? text : length, length, theme().ink);
    add_spot(painter, bar, text);
  }
  return top + tall + 3;
}

void TimelineCanvas::paint_axis(QPainter& painter) {
  const double unit = time_unit(span_.high - span_.low);
  for (const double tick : axis_ticks(span_.low, span_.high, static_cast<int>(plot().width() / 90), unit)) {
    // Far quicker to draw than a smoothed line.
    painter.fillRect(QRectF(x_of(tick), plot().top() - 4, 1, plot().height() + 4).toRect(),
                     blend(theme().page, theme().line, 0.6));
    const QString text = QString::number(tick / unit, 'g', 7) + (unit == 1 ? " s" : unit == 60 ? " min" : " h");
    if (x_of(tick) + fontMetrics().horizontalAdvance(text) / 2.0 > width()) continue;
    draw_text(painter, {x_of(tick) - 60, 4, 120, line_height()}, text, theme().faint, Qt::AlignHCenter);
  }
}

double TimelineCanvas::paint_stages(QPainter& painter, const Run& run, const QRectF& area, bool selectable) {
  // Each stage takes the first row that is free. Those too short to label share a thin row, and leave the room to the
  // rest.
  std::vector<double> row_ends;
  std::vector<std::pair<const StageReport*, std::optional<std::size_t>>> placed;
  for (const StageReport* stage : run.marks->stages) {
    const QRectF bar = bar_of(run, {*stage->start, *stage->end}, 0, 1);
    if (bar.isNull()) continue;
    placed.emplace_back(stage, std::nullopt);
    if (bar.width() < (run.marks->stages.size() > 8 ? 2.5 : 1) * line_height()) continue;
    auto row = std::ranges::find_if(row_ends, [&](double end) { return end <= *stage->start + 1e-9; });
    if (row == row_ends.end()) row = row_ends.insert(row, 0);
    *row = *stage->end;
    placed.back().second = row - row_ends.begin();
  }
  const double rows = std::max(static_cast<double>(row_ends.size()), 1.0);
  const double pitch = std::min(1.25 * line_height() + 3, 0.36 * area.height() / rows);
  const double thin_top = area.top() + pitch * static_cast<double>(row_ends.size());
  const double thin = row_ends.empty() ? pitch - 2 : 6;
  double bottom = area.top() + pitch * rows;
  paint_lane_name(painter, area.top(), Tr::tr("Stages"));
  for (const auto& [stage, row] : placed) {
    const QRectF bar =
        bar_of(run, {*stage->start, *stage->end}, row ? area.top() + pitch * static_cast<double>(*row) : thin_top,
               row ? std::max(pitch - 3, pitch * 0.7) : thin);
    bottom = std::max(bottom, bar.bottom());
    const bool chosen = selectable && selected_stage_ == stage->id;
    const bool faded = selectable && selected_stage_ && !chosen;
    painter.fillRect(bar, blend(stage_colour(stage->id), theme().page, faded ? 0.72 : 0));
    if (bar.width() < 3) continue;
    if (stage->critical && row)
      draw_box(painter, bar.adjusted(0.5, 0.5, -0.5, -0.5), Qt::transparent, faded ? theme().faint : theme().ink, 0);
    const QString number = qt(stage_name(stage->id));
    label_bar(painter, bar, number + "  " + translated_text(stage->label), number,
              faded ? theme().faint : ink_on_stage);
    const auto choose = [this, id = chosen ? std::nullopt : std::optional(stage->id)] { on_stage_clicked(id); };
    add_spot(painter, bar, stage_tip(*stage), selectable && on_stage_clicked ? std::function(choose) : nullptr);
  }
  return bottom;
}

void TimelineCanvas::paint_tasks(QPainter& painter, const Run& run, const QRectF& area, std::optional<int> stage) {
  const QSize size = (area.size() * devicePixelRatioF()).toSize().expandedTo({1, 1});
  if (pixels_.size() != size) pixels_ = QImage(size, QImage::Format_ARGB32_Premultiplied);
  draw_tasks(pixels_, run.marks->lanes.lanes(lanes_in(size.height())), *run.report->timeline,
             {span_.low + run.origin, span_.high + run.origin}, colouring_, stage);
  pixels_.setDevicePixelRatio(devicePixelRatioF());
  painter.drawImage(area.topLeft().toPoint(), pixels_);
}

void TimelineCanvas::paint_executors(QPainter& painter, const Run& run, const QRectF& area) {
  const Timeline& timeline = *run.report->timeline;
  const TaskLanes& lanes = run.marks->lanes;
  const double pitch = area.height() / static_cast<double>(std::max(lanes.slots(), 1UZ));
  const std::span order = lanes.executor_order();
  const auto top_of = [&](std::size_t place) {
    return place < order.size() ? area.top() + pitch * static_cast<double>(lanes.first_slot(order[place]))
                                : area.bottom();
  };
  double free_from = area.top();
  for (std::size_t place = 0; place < order.size(); ++place) {
    const ExecutorSpan& executor = timeline.executors[order[place]];
    const double y = top_of(place);
    const double tall = top_of(place + 1) - y;
    if (tall >= 4) {
      // Hatched while the executor is not there.
      const bool was_removed = executor.removed > executor.added && executor.removed < timeline.seconds;
      for (const Range absent :
           {Range{0, executor.added}, {was_removed ? executor.removed : timeline.seconds, timeline.seconds}}) {
        const QRectF bar = bar_of(run, absent, y, tall);
        if (bar.width() < 3) continue;
        painter.fillRect(bar, QBrush(theme().line, Qt::BDiagPattern));
        add_spot(painter, bar,
                 (absent.low > 0 ? Tr::tr("Executor %1 is gone") : Tr::tr("Executor %1 has not started"))
                     .arg(qt(executor.name)));
      }
    }
    if (tall >= 20 && place > 0) painter.fillRect(QRectF(area.left(), qRound(y) - 1, area.width(), 1), theme().line);
    if (y < free_from || (place > 0 && y + line_height() > area.bottom() + 4)) continue;
    const QString name = qt(executor.name);
    draw_line(painter, {area.left() - 5, y}, {area.left(), y}, theme().line);
    paint_lane_name(painter, y - 1,
                    name == "driver"  ? Tr::tr("Local cores")
                    : name.size() < 5 ? Tr::tr("Executor %1").arg(name)
                                      : name);
    free_from = y + 1.15 * line_height();
  }
}

void TimelineCanvas::paint_stragglers(QPainter& painter, const Run& run, const QRectF& area) const {
  const TaskLanes& lanes = run.marks->lanes;
  const double pitch = area.height() / static_cast<double>(std::max(lanes.slots(), 1UZ));
  bool labelled = false;
  for (const std::uint32_t at : lanes.stragglers()) {
    const TaskSpan& task = run.report->timeline->tasks[at];
    const QRectF bar = bar_of(run, {task.start, task.start + task.seconds()},
                              area.top() + pitch * static_cast<double>(lanes.slot_of(task)), pitch);
    if (bar.width() < 24) continue;
    draw_box(painter, bar.adjusted(0, -1, 0, 1), Qt::transparent, QPen(theme().alarm, 1.5), 0);
    if (bar.width() < 15 * line_height() || std::exchange(labelled, true)) continue;
    const QString text =
        Tr::tr("Task %1 of stage %2: %3")
            .arg(QString::number(task.index), qt(stage_name(task.stage)), seconds_label(task.seconds()));
    const double wide = fontMetrics().horizontalAdvance(text) + 10;
    const double y = bar.top() - area.top() > 2 * line_height() ? bar.top() - 1.25 * line_height() : bar.bottom() + 4;
    const QRectF label(bar.right() - wide, y, wide, line_height());
    draw_box(painter, label, theme().page, Qt::NoPen, 3);
    draw_text(painter, label, text, theme().bad, Qt::AlignHCenter);
  }
}

// A failed task is often over in less than a pixel, so each gets a mark; of those that would overlap, the first.
void TimelineCanvas::paint_failures(QPainter& painter, const Run& run, const QRectF& area) const {
  constexpr int most = 400;
  constexpr double apart = 10;
  const TaskLanes& lanes = run.marks->lanes;
  const double pitch = area.height() / static_cast<double>(std::max(lanes.slots(), 1UZ));
  const auto end_of = [&](const TaskSpan* task) { return task->start + task->seconds() - run.origin; };
  const auto& failures = run.marks->failures;
  QSet<std::pair<int, int>> taken;
  for (auto task = std::ranges::lower_bound(failures, span_.low, {}, end_of);
       task != failures.end() && end_of(*task) <= span_.high && taken.size() < most; ++task) {
    const QPointF at(x_of(end_of(*task)), area.top() + pitch * (static_cast<double>(lanes.slot_of(**task)) + 0.5));
    const std::pair cell(qRound(at.x() / apart), qRound(at.y() / apart));
    if (taken.contains(cell)) continue;
    taken.insert(cell);
    draw_cross(painter, at);
  }
}

void TimelineCanvas::paint_playhead(QPainter& painter) const {
  if (!playhead_) return;
  const double x = x_of(*playhead_);
  QColor veil = theme().page;
  veil.setAlpha(215);
  painter.fillRect(QRectF(QPointF(x, plot().top()), plot().bottomRight() + QPointF(2, 0)), veil);
  draw_line(painter, {x, plot().top() - 6}, {x, plot().bottom()}, QPen(theme().ink, 2));
  const Run& run = runs_.back();
  const auto running = static_cast<double>(run.marks->lanes.running_at(*playhead_ + run.origin));
  const QString text =
      seconds_label(playhead_) + " · " + counted(running, Tr::tr("1 task running"), Tr::tr("%1 tasks running"));
  const double wide = fontMetrics().horizontalAdvance(text) + 16;
  const QRectF label(std::clamp(x - wide / 2, 0.0, std::max(width() - wide, 0.0)), 2, wide, line_height() + 4);
  draw_box(painter, label, theme().ink);
  draw_text(painter, label, text, theme().page, Qt::AlignHCenter);
}

std::pair<const TimelineCanvas::Run*, const TaskSpan*> TimelineCanvas::task_at(QPointF point) const {
  for (std::size_t at = 0; at < task_areas_.size(); ++at) {
    const QRectF& area = task_areas_[at];
    const auto& lanes = runs_[at].marks->lanes.lanes(lanes_in(qRound(area.height() * devicePixelRatioF())));
    const double place = (point.y() - area.top()) / area.height() * static_cast<double>(lanes.size());
    if (!area.contains(point) || place >= static_cast<double>(lanes.size())) continue;
    const TaskLanes::Lane& lane = lanes[static_cast<std::size_t>(place)];
    const auto piece = TaskLanes::seek(lane.begin(), lane.end(), time_at(point.x() - 2) + runs_[at].origin);
    if (piece != lane.end() && piece->start <= time_at(point.x() + 2) + runs_[at].origin)
      return {&runs_[at], &runs_[at].report->timeline->tasks[piece->task]};
  }
  return {};
}

QString TimelineCanvas::tip_at(QPointF point) {
  const auto [run, task] = task_at(point);
  if (task == nullptr) return Canvas::tip_at(point);
  const ExecutorSpan& executor = run->report->timeline->executors[task->executor];
  QStringList lines{Tr::tr("Task %1 of stage %2: %3")
                        .arg(QString::number(task->index), qt(stage_name(task->stage)), seconds_label(task->seconds())),
                    Tr::tr("read %1, compute %2, spill %3, write %4")
                        .arg(seconds_label(task->read), seconds_label(task->compute), seconds_label(task->spill),
                             seconds_label(task->write)),
                    Tr::tr("Executor %1").arg(qt(executor.name + " " + executor.host))};
  if (task->speculative) lines << Tr::tr("It is a speculative copy.");
  if (task->ended != AttemptEnd::succeeded)
    lines << (task->ended == AttemptEnd::failed ? Tr::tr("It failed.") : Tr::tr("It was killed."));
  return lines.join('\n');
}

void TimelineCanvas::clicked(QPointF point) {
  if (point.y() < plot().top()) return set_playhead(std::clamp(time_at(point.x()), span_.low, span_.high));
  if (task_areas_.empty() || !task_areas_.back().contains(point) || !on_stage_clicked) return Canvas::clicked(point);
  const TaskSpan* task = task_at(point).second;
  on_stage_clicked(task == nullptr ? std::nullopt : std::optional(task->stage));
}

void TimelineCanvas::dragged(QPointF from, QPointF to) {
  if (pressed_at.y() < plot().top()) return clicked({to.x(), 0});
  const double shift = time_at(from.x()) - time_at(to.x());
  show_span({span_.low + shift, span_.high + shift});
}

void TimelineCanvas::wheelEvent(QWheelEvent* event) {
  zoom(std::pow(1.002, event->angleDelta().y()), time_at(event->position().x()));
}

void TimelineCanvas::keyPressEvent(QKeyEvent* event) {
  const double step = (span_.high - span_.low) / 10;
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1.5, (span_.low + span_.high) / 2);
    case Qt::Key_Minus: return zoom(1 / 1.5, (span_.low + span_.high) / 2);
    case Qt::Key_Left: return show_span({span_.low - step, span_.high - step});
    case Qt::Key_Right: return show_span({span_.low + step, span_.high + step});
    case Qt::Key_0: return on_fit ? on_fit() : void();
    default: Canvas::keyPressEvent(event);
  }
}

}  // namespace joinscope::gui
