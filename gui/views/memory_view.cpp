#include "gui/kit/canvas.h"
#include "gui/kit/table.h"
#include "gui/views/views.h"
#include "model/report/answer_tables.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

class MemoryCanvas : public Canvas {
 public:
  explicit MemoryCanvas(Session& session) : session_(session) { setAccessibleName(Tr::tr("Broadcasts and limits")); }

  void lay_out() {
    const QueryReport* query = session_.query();
    const double lines = query == nullptr ? 0
                                          : 7 + flow_lines * query->broadcasts.size() +
                                                gauge_lines * (query->limits.size() + spilling().size());
    setMinimumHeight(static_cast<int>(lines * line_height()));
    update();
  }

 private:
  static constexpr double flow_lines = 7.6;
  static constexpr double gauge_lines = 2.7;

  std::vector<const StageReport*> spilling() const {
    std::vector<const StageReport*> stages;
    for (const StageReport& stage : session_.query()->stages) {
      if (stage.spill_bytes > 0.0) stages.push_back(&stage);
    }
    return stages;
  }

  // The next band of the page, so many lines tall.
  QRectF band(double lines) {
    return {16, std::exchange(y_, y_ + lines * line_height()), width() - 32.0, lines * line_height()};
  }

  void paint(QPainter& painter) override {
    const QueryReport* query = session_.query();
    if (query == nullptr || (query->broadcasts.empty() && query->limits.empty() && spilling().empty())) {
      return paint_notice(painter,
                          Tr::tr("Nothing is broadcast or spilled in this query, and it is not close to any limit."));
    }
    y_ = 8;
    std::vector<BroadcastReport> broadcasts = query->broadcasts;
    std::ranges::stable_sort(broadcasts, std::greater{}, &BroadcastReport::bytes);
    // The largest broadcast leads, and the rest follow the limits, so that those stay in view.
    if (!broadcasts.empty()) paint_flow(painter, broadcasts.front());
    if (broadcasts.empty())
      draw_text(painter, band(2), Tr::tr("Nothing is broadcast, so no table passes through the driver."),
                theme().faint);
    paint_limits(painter, query->limits);
    paint_spills(painter);
    for (const BroadcastReport& broadcast : broadcasts | std::views::drop(1)) paint_flow(painter, broadcast);
  }

  void paint_flow(QPainter& painter, const BroadcastReport& broadcast) {
    const QRectF title = band(2);
    const bool chosen = broadcast.stage && broadcast.stage == session_.selection().stage;
    draw_text(painter, title,
              broadcast.rows ? Tr::tr("Broadcast: %1, %2").arg(qt(broadcast.label), rows_label(*broadcast.rows))
                             : Tr::tr("Broadcast: %1").arg(qt(broadcast.label)),
              chosen ? theme().accent : theme().ink, Qt::AlignLeft, true);
    add_spot(painter, title, qt(broadcast.label), [this, stage = broadcast.stage] { session_.select({stage}); });
    struct Step {
      QString name;
      Figure bytes;
      QString note;
    };
    const auto timed = [](const QString& note, const Figure& seconds) {
      return seconds ? seconds_label(seconds) : note;
    };
    const double copies =
        broadcast.executor_bytes > 0.0 ? broadcast.cluster_bytes.value_or(0) / *broadcast.executor_bytes : 0;
    std::vector<Step> steps{
        {Tr::tr("Spark expects"), broadcast.estimated_bytes, Tr::tr("before the run")},
        {Tr::tr("Collected"), broadcast.collected_bytes, timed(Tr::tr("compressed"), broadcast.collect_seconds)},
        {Tr::tr("Built"), broadcast.bytes, timed(Tr::tr("hash table"), broadcast.build_seconds)},
        {Tr::tr("Driver's peak"), broadcast.driver_bytes, Tr::tr("all held at once")},
        {Tr::tr("Each executor"), broadcast.executor_bytes, Tr::tr("a whole copy")},
        {Tr::tr("The cluster"), broadcast.cluster_bytes, counted(copies, Tr::tr("1 copy"), Tr::tr("%1 copies"))}};
    std::erase_if(steps, [](const Step& step) { return !step.bytes; });
    const QRectF row = band(flow_lines - 2);
    const double line = line_height();
    const double pitch = std::min((row.width() + line) / static_cast<double>(std::max(steps.size(), 1UZ)), 16 * line);
    for (QRectF card(row.left(), row.top(), pitch - line, row.height() - 0.6 * line); const Step& step : steps) {
      const bool last = &step == &steps.back();
      draw_box(painter, card, last ? blend(theme().page, theme().accent, 0.14) : theme().panel, theme().line);
      const QRectF text(card.left() + 4, card.top() + 0.4 * line, card.width() - 8, line);
      draw_text(painter, text, step.name, theme().faint, Qt::AlignHCenter);
      draw_text(painter, text.translated(0, 3.2 * line), step.note, theme().faint, Qt::AlignHCenter);
      if (!last)
        draw_text(painter, {card.right(), card.top(), line, card.height()}, "›", theme().faint, Qt::AlignHCenter, true);
      painter.setFont(styled(font(), 1.45));
      draw_text(painter, text.translated(0, 1.6 * line), translated_text(estimate_cell(step.bytes, {}).text),
                theme().ink, Qt::AlignHCenter, true);
      painter.setFont(font());
      card.translate(pitch, 0);
    }
  }

  void paint_gauge(QPainter& painter, const QString& name, const TableCell& reading, std::optional<int> stage,
                   const QString& tip) {
    const QRectF row = band(gauge_lines);
    const QRectF text(row.topLeft(), QSizeF(row.width(), 1.3 * line_height()));
    const QString& figures = reading.text;
    const bool chosen = stage && stage == session_.selection().stage;
    draw_text(painter, text.adjusted(0, 0, -fontMetrics().horizontalAdvance(figures) - 16, 0), name,
              chosen ? theme().accent : theme().ink);
    draw_text(painter, text, figures, theme().of(reading.tone), Qt::AlignRight);
    const QRectF track(row.left(), text.bottom(), row.width(), 0.65 * line_height());
    const double load = reading.bar.value_or(0);
    const QColor fill = reading.tone == Tone::bad       ? theme().alarm
                        : reading.tone == Tone::warning ? theme().spill
                                                        : theme().write;
    draw_meter(painter, track, std::max(load, 1e-9), fill);
    if (load > 1) {
      const double x = track.left() + track.width() / load;
      draw_line(painter, {x, track.top() - 2}, {x, track.bottom() + 2}, QPen(theme().ink, 2));
    }
    add_spot(painter, row, tip, [this, stage] { session_.select({stage}); });
  }

  void paint_limits(QPainter& painter, const std::vector<LimitReport>& limits) {
    if (!limits.empty())
      draw_text(painter, band(2), Tr::tr("Limits, in the order in which Spark meets them"), theme().ink, Qt::AlignLeft,
                true);
    for (const LimitReport& limit : limits) {
      const QString figures =
          Tr::tr("%1 of %2 · %3")
              .arg(translated_text(amount_text(limit.used, limit.unit)),
                   translated_text(amount_text(limit.limit, limit.unit)), translated_text(headroom_text(limit)));
      paint_gauge(painter, Tr::tr("%1: %2").arg(translated_text(limit.name), translated_text(limit.subject)),
                  {figures, {}, tone_of(limit), limit.used / std::max(limit.limit, 1e-9)}, limit.stage,
                  limit.setting.empty() ? Tr::tr("This limit cannot be configured")
                                        : Tr::tr("Set by %1").arg(qt(limit.setting)));
    }
  }

  void paint_spills(QPainter& painter) {
    double most = 0;
    for (const StageReport* stage : spilling()) most = std::max(most, *stage->spill_bytes);
    if (most > 0) draw_text(painter, band(2), Tr::tr("Spilled to disk"), theme().ink, Qt::AlignLeft, true);
    for (const StageReport* stage : spilling()) {
      paint_gauge(painter, stage_title(*stage),
                  {bytes_label(stage->spill_bytes), {}, Tone::warning, *stage->spill_bytes / most}, stage->id, "");
    }
  }

  Session& session_;
  double y_ = 0;
};

class MemoryView : public View {
 public:
  explicit MemoryView(Session& shown) : View(shown) { setLayout(box(QBoxLayout::TopToBottom, {scrolling(canvas_)})); }
  QWidget& picture() override { return *canvas_; }

 private:
  void refresh() override { canvas_->lay_out(); }

  MemoryCanvas* canvas_ = new MemoryCanvas(session);
};

}  // namespace

View* make_memory_view(Session& session) { return new MemoryView(session); }

}  // namespace joinscope::gui
