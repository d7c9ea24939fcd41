#include <cmath>

#include "app/draft/knobs.h"
#include "gui/kit/canvas.h"
#include "gui/shell/controls.h"
#include "model/report/culprit.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

std::pair<QString, Tone> gain_over(const QueryReport& baseline, const QueryReport& now) {
  if (baseline.outcome != Outcome::ok || !(baseline.seconds > 0.0))
    return {Tr::tr("Baseline: %1").arg(outcome_name(baseline.outcome)), Tone::faint};
  const QString was = seconds_label(baseline.seconds);
  if (now.outcome != Outcome::ok || !(now.seconds > 0.0)) return {Tr::tr("Baseline: %1").arg(was), Tone::faint};
  const double gain = *baseline.seconds / *now.seconds;
  if (std::abs(gain - 1) < 0.05) return {Tr::tr("About the same as the baseline's %1").arg(was), Tone::faint};
  if (gain > 1) return {Tr::tr("%1 faster than the baseline's %2").arg(qt(ratio_text(gain)), was), Tone::good};
  return {Tr::tr("%1 slower than the baseline's %2").arg(qt(ratio_text(1 / gain)), was), Tone::warning};
}

// Its height never changes, so that the views below hold still while a slider moves.
class VerdictCanvas : public Canvas {
 public:
  explicit VerdictCanvas(Session& session) : session_(session) {
    setObjectName("verdict");
    setFocusPolicy(Qt::NoFocus);
    session.watch(this, [this] {
      if (session_.report()) setAccessibleName(headline().first);
      update();
    });
  }

  QSize sizeHint() const override { return {400, static_cast<int>(3.8 * line_height())}; }

 private:
  std::pair<QString, Tone> headline() const {
    const RunReport& report = *session_.report();
    const QueryReport* query = session_.query();
    Verdict end = query != nullptr ? verdict(*query, report.producer) : verdict(report);
    // The cause under it may be the application's.
    const Finding* lead = leading_finding(report, query);
    if (end.tone == Tone::good && lead != nullptr && lead->severity != Severity::note) end.tone = Tone::warning;
    const bool has_other_scope =
        lead == report.findings.data() && lead != nullptr && !report.is_pasted && report.producer == Producer::observed;
    if (query == nullptr || (report.queries.size() == 1 && !has_other_scope)) return {translated(end.text), end.tone};
    return {Tr::tr("Query %1: %2").arg(QString::number(query->id), translated(end.text)), end.tone};
  }

  std::pair<QString, Tone> aside() const {
    if (session_.stale() && session_.background().slow())
      return {Tr::tr("Working out the change. Escape cancels it."), Tone::accent};
    const QueryReport* baseline = session_.query_of(session_.baseline().get());
    if (baseline != nullptr && session_.query() != nullptr) return gain_over(*baseline, *session_.query());
    return {setting_label(*session_.report()), Tone::faint};
  }

  void paint(QPainter& painter) override {
    if (!session_.report()) return;
    const QueryReport* query = session_.query();
    const auto [head, tone] = headline();
    const double line = line_height();
    const bool outdated = session_.stale() && (session_.fault() || session_.background().slow());
    const QColor colour = outdated ? theme().faint : theme().of(tone);
    painter.fillRect(rect(), blend(theme().page, colour, 0.08));
    painter.fillRect(QRect(0, 0, 5, height()), colour);

    QRectF top(18, 0.45 * line, width() - 32, 1.6 * line);
    painter.setFont(styled(font(), 1.35, true));
    draw_text(painter, top, head, colour);
    top.setLeft(top.left() + painter.fontMetrics().horizontalAdvance(head) + 20);
    painter.setFont(font());
    const auto [remark, remark_tone] = aside();
    if (top.width() > 4 * line)
      draw_text(painter, top, remark, theme().of(remark_tone), Qt::AlignRight, remark_tone != Tone::faint);

    const Finding* lead = leading_finding(*session_.report(), query);
    QString cause = lead != nullptr    ? translated(lead->text)
                    : query != nullptr ? translated_text(app::strategies_text(*query))
                                       : "";
    if (!session_.report()->load_report.empty() && !session_.report()->is_pasted)
      cause = Tr::tr("The log has gaps; see the Answer.") + " " + cause;
    draw_text(painter, {18, top.bottom(), width() - 32.0, 1.3 * line}, cause.simplified(),
              outdated ? theme().faint : theme().ink);
    add_spot(painter, rect(), lead == nullptr ? "" : translated(lead->text) + "\n" + translated(lead->advice));
  }

  Session& session_;
};

}  // namespace

QWidget* make_verdict_bar(Session& session) {
  auto* bar = new VerdictCanvas(session);
  bar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  return bar;
}

}  // namespace joinscope::gui
