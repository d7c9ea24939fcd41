#include <qwt_color_map.h>
#include <qwt_interval.h>

#include <cmath>
#include <limits>

#include "app/draft/knobs.h"
#include "gui/kit/canvas.h"
#include "gui/views/views.h"
#include "model/base/mapped.h"
#include "model/base/text.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

struct SweepPicture {
  app::Knob across;
  std::optional<app::Knob> down;
  std::vector<SweepPoint> points;
};

bool succeeds(const SweepPoint& point) { return point.trial.seconds.has_value(); }

// The plan; else why there is none, or why it fails.
QString caption_of(const SweepPoint& point) {
  if (!point.refusal.empty()) return translated_text(point.refusal);
  if (!fails(point.trial)) return translated_text(strategies_text(point.trial));
  return Tr::tr("Fails: %1")
      .arg(point.trial.tightest ? translated_text(point.trial.tightest->name) : outcome_name(point.trial.outcome));
}

bool flips_between(const SweepPoint& one, const SweepPoint& other) {
  return succeeds(one) && succeeds(other) && !plan_flips(one.trial, other.trial).empty();
}

QString tip_of(const SweepPoint& point) {
  QStringList lines{qt(figure_text(point.trial.seconds, seconds_text)), caption_of(point),
                    translated_text(limit_text(point.trial))};
  lines.removeAll("");
  return lines.join('\n');
}

// In the words of the axes, where the model gives keys and values as a command line takes them.
QString conclusion_text(const Paragraph& conclusion, const SweepPicture& sweep) {
  QString text = translated_text(conclusion.text);
  for (const std::optional<app::Knob>& knob : {std::optional(sweep.across), sweep.down}) {
    if (!knob) continue;
    for (const app::KnobStop& stop : knob->stops) {
      const QString value = QRegularExpression::escape(qt(stop.value)) + R"((?!\w|\.\d))";
      const QString shown = translated_text(stop.text);
      text.replace(QRegularExpression(QRegularExpression::escape(qt(knob->key)) + "=" + value),
                   knob_label(*knob) + " " + shown);
      if (stop.value.ends_with('m')) text.replace(QRegularExpression(R"(\b)" + value), shown);
    }
  }
  return (translated_text(conclusion.label) + " " + text).trimmed();
}

class SweepCanvas : public Canvas {
 public:
  explicit SweepCanvas(Session& session) : session_(session) { setAccessibleName(Tr::tr("Sweep")); }

  SweepPicture sweep;
  QString notice;

 private:
  QRectF cell(const QRectF& plot, std::size_t at) const {
    const std::size_t columns = sweep.across.stops.size();
    const std::size_t rows = sweep.points.size() / columns;
    const std::size_t row = at / columns;
    const QSizeF size(plot.width() / columns, plot.height() / rows);
    return {QPointF(plot.left() + size.width() * (at % columns), plot.bottom() - size.height() * (row + 1)), size};
  }

  Range seconds_range() const {
    Range range{std::numeric_limits<double>::max(), 1e-3};
    for (const SweepPoint& point : sweep.points | std::views::filter(succeeds)) {
      range = {std::min(range.low, std::max(*point.trial.seconds, 1e-3)), std::max(range.high, *point.trial.seconds)};
    }
    return range;
  }

  // One size for them all, at which the widest fits if that can still be read.
  QFont fitting_font(const std::vector<QString>& texts, double room) const {
    double widest = 1;
    for (const QString& text : texts) widest = std::max(widest, QFontMetricsF(font()).horizontalAdvance(text));
    return styled(font(), std::clamp(room / widest, 0.7, 1.0), false);
  }

  QFont font_of_times(const QRectF& plot) const {
    return fitting_font(
        mapped(sweep.points, [](const SweepPoint& point) { return seconds_label(point.trial.seconds); }),
        cell(plot, 0).width() - 9);
  }

  void paint(QPainter& painter) override {
    if (sweep.points.empty()) return paint_notice(painter, notice);
    const double line = line_height();
    const QRectF plot = QRectF(rect()).adjusted(5.5 * line, 3.1 * line, -20, -3.4 * line);
    const std::size_t columns = sweep.across.stops.size();
    painter.setFont(
        fitting_font(mapped(sweep.across.stops, [](const app::KnobStop& stop) { return translated_text(stop.text); }),
                     cell(plot, 0).width() - 10));
    for (std::size_t at = 0; at < columns; ++at) {
      const QRectF area = cell(plot, at);
      const bool present = at == sweep.across.at;
      draw_text(painter, {area.left() - 4, plot.bottom() + 4, area.width() + 8, line},
                translated_text(sweep.across.stops[at].text), present ? theme().accent : theme().faint,
                Qt::AlignHCenter);
    }
    painter.setFont(font());
    draw_text(painter, {plot.left(), plot.bottom() + 1.7 * line, plot.width(), line}, knob_label(sweep.across),
              theme().ink, Qt::AlignHCenter, true);
    sweep.down ? paint_heat_map(painter, plot) : paint_curve(painter, plot);
    for (std::size_t at = 0; at < sweep.points.size(); ++at) {
      add_spot(painter, cell(plot, at), tip_of(sweep.points[at]), [this, at] { apply(at); });
    }
  }

  void apply(std::size_t at) {
    const std::size_t columns = sweep.across.stops.size();
    Expected<app::Draft> draft = app::turned(session_.draft(), sweep.across, at % columns);
    if (draft && sweep.down) draft = app::turned(*draft, *sweep.down, at / columns);
    session_.edit(draft);
  }

  void paint_failure(QPainter& painter, const QRectF& area, const SweepPoint& point) const {
    painter.fillRect(area, blend(theme().page, fails(point.trial) ? theme().alarm : theme().faint, 0.18));
    draw_text(painter, area, fails(point.trial) ? Tr::tr("fails") : Tr::tr("n/a"),
              fails(point.trial) ? theme().bad : theme().faint, Qt::AlignHCenter, true);
  }

  bool flips_before(std::size_t at) const {
    return at % sweep.across.stops.size() > 0 && flips_between(sweep.points[at - 1], sweep.points[at]);
  }

  // A narrow place gets two lines of smaller text.
  void paint_plan_name(QPainter& painter, const QRectF& area, const SweepPoint& point) const {
    const QString name = caption_of(point);
    const QColor colour = succeeds(point) ? theme().ink : theme().bad;
    if (fontMetrics().horizontalAdvance(name) < area.width())
      return draw_text(painter, area, name, colour, Qt::AlignHCenter);
    painter.setFont(styled(font(), 0.82, false));
    const double line = painter.fontMetrics().height();
    draw_lines(painter, {area.left() + 2, area.center().y() - line, area.width() - 2, line}, name, colour, 2);
    painter.setFont(font());
  }

  // Names the plan over each run of points that share one.
  void paint_plans(QPainter& painter, const QRectF& plot) const {
    for (std::size_t first = 0, end = 1; first < sweep.points.size(); first = end++) {
      const SweepPoint& point = sweep.points[first];
      while (end < sweep.points.size() && caption_of(sweep.points[end]) == caption_of(point) && !flips_before(end))
        ++end;
      const QRectF area(QPointF(cell(plot, first).left(), plot.top() - 2.6 * line_height()),
                        QPointF(cell(plot, end - 1).right(), plot.top() - 6));
      draw_box(painter, area.adjusted(1, 0, -1, 0), theme().panel, theme().line, 4);
      paint_plan_name(painter, area.adjusted(3, 0, -3, 0), point);
      if (flips_before(first))
        draw_line(painter, {area.left(), plot.top()}, {area.left(), plot.bottom()}, QPen(theme().ink, 1, Qt::DashLine));
    }
  }

  void paint_curve(QPainter& painter, const QRectF& plot) const {
    const double top = 1.12 * seconds_range().high;
    const auto y_of = [&](double seconds) { return plot.bottom() - plot.height() * seconds / top; };
    const double line = line_height();
    for (const double tick : axis_ticks(0, top, 6, time_unit(top))) {
      draw_line(painter, {plot.left(), y_of(tick)}, {plot.right(), y_of(tick)}, blend(theme().page, theme().line, 0.6));
      draw_text(painter, {0, y_of(tick) - line / 2, plot.left() - 8, line}, tick == 0 ? "0" : qt(seconds_text(tick)),
                theme().faint, Qt::AlignRight);
    }
    paint_plans(painter, plot);
    painter.setFont(font_of_times(plot));
    std::optional<QPointF> before;
    for (std::size_t at = 0; at < sweep.points.size(); ++at) {
      const SweepPoint& point = sweep.points[at];
      const QRectF area = cell(plot, at);
      if (!succeeds(point)) {
        paint_failure(painter, area, point);
        before.reset();
        continue;
      }
      const QPointF dot(area.center().x(), y_of(*point.trial.seconds));
      if (before) draw_line(painter, *before, dot, QPen(theme().accent, 2));
      // The text moves aside where the line comes down through its place.
      const bool is_crossed = before && before->y() < dot.y() - 2 * line;
      before = dot;
      const double radius = at == sweep.across.at ? 7 : 4;
      draw_box(painter, QRectF(dot, dot).adjusted(-radius, -radius, radius, radius), theme().accent, Qt::NoPen, radius);
      const bool repeats = at > 0 && at != sweep.across.at &&
                           seconds_label(sweep.points[at - 1].trial.seconds) == seconds_label(point.trial.seconds);
      if (repeats) continue;
      draw_text(painter, {is_crossed ? dot.x() + 2 : area.left() - 4, dot.y() - 1.5 * line, area.width() + 8, line},
                seconds_label(point.trial.seconds), theme().ink, is_crossed ? Qt::AlignLeft : Qt::AlignHCenter);
    }
  }

  void paint_heat_map(QPainter& painter, const QRectF& plot) const {
    // From light to dark, so that the order holds for any colour vision.
    QwtLinearColorMap colours(QColor(0xFDF3C4), QColor(0x1B2F63));
    colours.addColorStop(0.5, QColor(0x4FA9B8));
    const QwtInterval range(std::log(seconds_range().low),
                            std::log(std::max(seconds_range().high, 1.2 * seconds_range().low)));
    const std::size_t columns = sweep.across.stops.size();
    draw_text(painter, {8, 6, plot.width(), line_height()}, knob_label(*sweep.down), theme().ink, Qt::AlignLeft, true);
    draw_text(painter, {plot.left(), 6, plot.width(), line_height()},
              Tr::tr("Lighter is faster. A thick line marks where the plan changes."), theme().faint, Qt::AlignRight);
    painter.setFont(font_of_times(plot));
    for (std::size_t at = 0; at < sweep.points.size(); ++at) {
      const SweepPoint& point = sweep.points[at];
      const QRectF area = cell(plot, at).adjusted(1, 1, -1, -1);
      if (at % columns == 0) {
        draw_text(painter, {0, area.top(), plot.left() - 8, area.height()},
                  translated_text(sweep.down->stops[at / columns].text), theme().faint, Qt::AlignRight);
      }
      if (succeeds(point)) {
        const QColor fill = QColor::fromRgb(colours.rgb(range, std::log(std::max(*point.trial.seconds, 1e-3))));
        painter.fillRect(area, fill);
        draw_text(painter, area, qt(seconds_text(*point.trial.seconds)), fill.lightness() > 110 ? Qt::black : Qt::white,
                  Qt::AlignHCenter);
      } else {
        paint_failure(painter, area, point);
      }
      const QPen flip(theme().alarm, 3);
      if (flips_before(at)) draw_line(painter, area.topLeft(), area.bottomLeft(), flip);
      if (at >= columns && flips_between(sweep.points[at - columns], point)) {
        draw_line(painter, area.bottomLeft(), area.bottomRight(), flip);
      }
    }
    draw_box(painter, cell(plot, sweep.down->at * columns + sweep.across.at), Qt::transparent, QPen(theme().ink, 2.5),
             3);
  }

  Session& session_;
};

class SweepView : public View {
 public:
  explicit SweepView(Session& shown) : View(shown) {
    across_->setObjectName("sweep across");
    down_->setObjectName("sweep down");
    QBoxLayout* layout = box(QBoxLayout::TopToBottom, {canvas_, conclusion_});
    conclusion_->setObjectName("sweep conclusion");
    conclusion_->setWordWrap(true);
    conclusion_->setMargin(8);
    layout->setSpacing(0);
    layout->insertLayout(0, box(QBoxLayout::LeftToRight,
                                {plain_label(Tr::tr("Vary")), across_, plain_label(Tr::tr("and")), down_, nullptr,
                                 work_.make_progress_bar(), plain_label(Tr::tr("Click a point to apply it."), "faint")},
                                6));
    setLayout(layout);
    for (QComboBox* choice : {across_, down_})
      connect(choice, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
    work_.on_failure = [this](const Diagnostic& fault) {
      show_notice(fault_text(fault));
      request_ = {};
    };
  }

  QWidget& picture() override { return *canvas_; }

 private:
  static void offer(QComboBox& choice, const QStringList& labels) {
    const QSignalBlocker quiet(choice);
    const QString chosen = choice.currentText();
    choice.clear();
    choice.addItems(labels);
    choice.setCurrentIndex(std::max(static_cast<int>(labels.indexOf(chosen)), 0));
  }

  void show_notice(const QString& notice) {
    canvas_->notice = notice;
    canvas_->sweep.points.clear();
    conclusion_->clear();
    canvas_->update();
  }

  void refresh() override {
    if (!session.report() || session.stale()) return;
    const std::vector<app::Knob> knobs = app::knobs_of(session.draft(), session.evaluation());
    QStringList labels;
    for (const app::Knob& knob : knobs) labels << knob_label(knob);
    offer(*across_, labels);
    offer(*down_, QStringList(Tr::tr("nothing else")) + labels);
    const auto query = session.query() == nullptr ? std::nullopt : std::optional(session.query()->id);
    const auto request = std::tuple(session.draft(), query, across_->currentIndex(), down_->currentIndex());
    if (std::exchange(request_, request) == request) return;
    SweepPicture sweep{knobs[across_->currentIndex()]};
    if (down_->currentIndex() > 0 && down_->currentIndex() - 1 != across_->currentIndex())
      sweep.down = knobs[down_->currentIndex() - 1];
    if (std::exchange(opened_, session.opened()) != session.opened()) show_notice(Tr::tr("Sweeping…"));
    work_.start([this, sweep, query, draft = session.draft(),
                 evaluation = session.evaluation()](const Job& job) mutable -> std::function<void()> {
      Sweep swept = or_raise(app::sweep_knobs(draft, evaluation, sweep.across, sweep.down, query, job));
      sweep.points = std::move(swept.points);
      return [this, sweep, conclusion = swept.answers.empty() ? Paragraph{} : swept.answers.front()] {
        canvas_->sweep = sweep;
        canvas_->update();
        conclusion_->setText(conclusion_text(conclusion, sweep));
      };
    });
  }

  SweepCanvas* canvas_ = new SweepCanvas(session);
  QLabel* conclusion_ = plain_label();
  QComboBox* across_ = new QComboBox;
  QComboBox* down_ = new QComboBox;
  std::tuple<app::Draft, std::optional<std::int64_t>, int, int> request_;
  int opened_ = 0;
  Background work_{this};
};

}  // namespace

View* make_sweep_view(Session& session) { return new SweepView(session); }

}  // namespace joinscope::gui
