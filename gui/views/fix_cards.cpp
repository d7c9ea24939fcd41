#include "gui/views/fix_cards.h"

#include <algorithm>

#include "app/tune/apply.h"
#include "gui/kit/canvas.h"
#include "gui/kit/cards.h"
#include "model/advisor/tune/trial_cells.h"
#include "model/report/culprit.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

// One figure without a change and with it, as two bars on one scale.
class BeforeAfter : public Canvas {
 public:
  struct Side {
    Figure amount;
    QString text;
    bool fails = false;
  };

  BeforeAfter(QString name, Side before, Side after)
      : name_(std::move(name)), sides_{std::move(before), std::move(after)} {
    setAccessibleName(Tr::tr("%1: %2 now, %3 after the change").arg(name_, sides_[0].text, sides_[1].text));
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override { return {0, qRound(3.6 * line_height())}; }

 private:
  void paint(QPainter& painter) override {
    const std::array names{Tr::tr("Now"), Tr::tr("After")};
    const QFontMetricsF bold(styled(font(), 1, true));
    const double left = std::max(bold.horizontalAdvance(names[0]), bold.horizontalAdvance(names[1])) + 10;
    // The same in every card where the text allows, so that their bars can be compared.
    const double widest =
        std::max({bold.horizontalAdvance(sides_[0].text) + 20, bold.horizontalAdvance(sides_[1].text) + 20,
                  std::min(15 * line_height(), width() / 2.0)});
    const double most = std::max({sides_[0].amount.value_or(0), sides_[1].amount.value_or(0), 1e-12});
    const bool worse = sides_[0].amount && sides_[1].amount > 1.02 * *sides_[0].amount;
    QRectF row(0, 0, width(), 1.2 * line_height());
    draw_text(painter, row, name_, theme().faint, Qt::AlignLeft, true);
    for (std::size_t at = 0; at < sides_.size(); ++at) {
      const Side& side = sides_[at];
      row.translate(0, row.height());
      draw_text(painter, row, names[at], theme().faint);
      const double length = side.amount ? std::max((width() - left - widest) * *side.amount / most, 3.0) : -6;
      const QColor fill = at == 0 ? blend(theme().page, theme().faint, 0.55) : worse ? theme().spill : theme().write;
      if (side.amount) draw_box(painter, {left, row.center().y() - 5, length, 10}, fill, Qt::NoPen, 2);
      draw_text(painter, row.adjusted(left + length + 6, 0, 0, 0), side.text, side.fails ? theme().bad : theme().ink,
                Qt::AlignLeft, at == 1);
    }
  }

  QString name_;
  std::array<Side, 2> sides_;
};

BeforeAfter::Side time_side(Outcome outcome, const Figure& seconds, const std::optional<Range>& range = {}) {
  if (is_failure(outcome))
    return {{}, outcome == Outcome::failed ? Tr::tr("Fails") : Tr::tr("Fails: %1").arg(outcome_name(outcome)), true};
  if (!seconds) return {{}, Tr::tr("not known")};
  if (!range) return {seconds, seconds_label(seconds)};
  return {seconds,
          Tr::tr("%1 (%2 to %3)").arg(seconds_label(seconds), seconds_label(range->low), seconds_label(range->high))};
}

BeforeAfter::Side bill_side(const Trial& trial) {
  if (fails(trial) || !trial.core_hours) return {{}, "–"};
  const QString amount = qt(bill_cell(trial).text);
  return {bill_of(trial), trial.cost ? amount : Tr::tr("%1 core-hours").arg(amount)};
}

QLabel* gain_badge(const Trial& before, const Trial& after) {
  if (fails(after)) return badge(Tr::tr("Fails"), Tone::bad);
  if (fails(before)) {
    const bool proven = after.outcome == Outcome::ok && after.seconds;
    return proven ? badge(Tr::tr("No longer fails"), Tone::good) : badge(Tr::tr("May succeed"), Tone::warning);
  }
  if (!(before.seconds > 0.0) || !(after.seconds > 0.0)) return badge(Tr::tr("Gain not known"), Tone::faint);
  const double ratio = *before.seconds / *after.seconds;
  if (is_faster(after, before)) return badge(Tr::tr("%1 as fast").arg(qt(ratio_text(ratio))), Tone::good);
  return ratio < 1 / least_gain ? badge(Tr::tr("%1 slower").arg(qt(ratio_text(1 / ratio))), Tone::warning)
                                : badge(Tr::tr("About as fast"), Tone::faint);
}

template <class Settings>
QString settings_code(const Settings& settings) {
  QStringList lines;
  for (const auto& [key, value] : settings) lines << qt(key) + "=" + qt(value);
  return lines.join('\n');
}

QString joined_code(QStringList parts) {
  for (QString& part : parts) part = part.trimmed();
  parts.removeAll("");
  return parts.join("\n\n");
}

void copy_from(QPushButton& source, const QString& code) {
  QApplication::clipboard()->setText(code);
  source.setText(Tr::tr("Copied"));
  QTimer::singleShot(std::chrono::seconds(2), &source, [&source] { source.setText(Tr::tr("Copy")); });
}

// A cure names its rewrites, so their SQL is written only when it is asked for.
QPushButton* copy_cure_button(Session& session, const Cure& cure) {
  QPushButton* copy = button(Tr::tr("Copy"), [] {});
  auto* work = new Background(copy);
  work->on_failure = [&session](const Diagnostic& fault) { session.report_fault(fault); };
  QObject::connect(copy, &QPushButton::clicked, work, [&session, cure, copy, work] {
    work->start([cure, copy, input = session.evaluation().input,
                 what_if = app::what_if_of(session.draft())](const Job& job) -> std::function<void()> {
      QStringList parts{settings_code(cure.conf)};
      for (const std::string& hint : cure.hints) parts << QString::fromStdString("/*+ " + hint + " */");
      if (!cure.rewrites.empty()) {
        if (const auto change = or_raise(app::apply_rewrites(input, what_if, cure.rewrites, job)).change)
          parts << QString::fromStdString(change->setup) << QString::fromStdString(change->sql.value_or(""));
      }
      parts << QString::fromStdString(cure.pyspark);
      return [copy, code = joined_code(parts)] { copy_from(*copy, code); };
    });
  });
  return copy;
}

void add_cure(CardFrame& card, QBoxLayout& actions, Session& session, const Finding& finding,
              const QueryReport* query) {
  const Cure& cure = *finding.cure;
  card.add_fact(Tr::tr("Fix"), translated(finding.advice), Tone::good);
  if (cure.seconds) {
    card.add(new BeforeAfter(Tr::tr("Time"),
                             query != nullptr ? time_side(query->outcome, query->seconds)
                                              : time_side(Outcome::ok, session.report()->seconds),
                             time_side(Outcome::ok, cure.seconds)));
  }
  if (!cure.pyspark.empty()) card.add(new Snippet(qt(cure.pyspark).trimmed()));
  // Applying only the settings of a cure that also changes the job's code would show some other answer.
  if (cure.pyspark.empty()) {
    actions.addWidget(primary_button(Tr::tr("Apply"),
                                     [&session, cure] { session.apply_fix(app::with_cure(session.draft(), cure)); }));
  }
  actions.addWidget(copy_cure_button(session, cure));
}

QWidget* code_tabs(const std::vector<std::pair<QString, QString>>& codes, QTabBar& tabs) {
  auto* code = new Snippet(codes.front().second);
  for (const auto& [name, text] : codes) tabs.addTab(name);
  tabs.setExpanding(false);
  tabs.setDrawBase(false);
  QObject::connect(&tabs, &QTabBar::currentChanged, code, [code, codes](int at) { code->show_code(codes[at].second); });
  auto* panel = new QWidget;
  panel->setLayout(box(QBoxLayout::TopToBottom, {&tabs, code}));
  panel->layout()->setSpacing(2);
  return panel;
}

}  // namespace

QWidget* finding_card(Session& session, const Finding& finding, const QueryReport* query, FindingLook look) {
  const bool is_cause = look == FindingLook::cause;
  const bool has_links = look != FindingLook::brief && session.has_workbench();
  const Tone tone = tone_of(finding.severity);
  auto* card = new CardFrame({}, is_cause ? tone : Tone::plain);
  const QString name = is_cause ? Tr::tr("Cause: %1").arg(finding_name(finding)) : finding_name(finding);
  QStringList facts;
  if (query == nullptr && session.report()->queries.size() > 1) facts << Tr::tr("The whole application");
  if (finding.stage && look != FindingLook::brief) facts << stage_number(*finding.stage);
  if (finding.seconds_lost >= 0.05) facts << Tr::tr("costs about %1").arg(seconds_label(finding.seconds_lost));
  QBoxLayout* head =
      box(QBoxLayout::LeftToRight, {badge(name, tone), plain_label(facts.join(" · "), "faint"), nullptr});
  card->add(head);
  card->add(text_label(translated(finding.text), Tone::plain, is_cause ? "lead" : ""));
  const auto add_link = [&](const QString& text, const char* view) {
    QPushButton* link = button(text, [&session, view, stage = finding.stage] {
      session.select({stage});
      Q_EMIT session.view_wanted(view);
    });
    link->setProperty("role", "link");
    head->addWidget(link);
  };
  if (finding.stage && has_links) {
    if (query != nullptr && query->final_plan) add_link(Tr::tr("Show in the plan"), "Plan");
    if (session.report()->timeline) add_link(Tr::tr("Show on the timeline"), "Timeline");
  }
  if (!finding.cure) {
    card->add_fact(Tr::tr("Next step"), translated(finding.advice));
    return card;
  }
  QBoxLayout* actions = box(QBoxLayout::LeftToRight, {});
  add_cure(*card, *actions, session, finding, query);
  if (has_links)
    actions->addWidget(button(Tr::tr("Find more fixes"), [&session] { Q_EMIT session.view_wanted("Tune"); }));
  actions->addStretch();
  card->add(actions);
  return card;
}

QWidget* fix_card(const QString& rank, const Recommendation& fix, const Trial& before, bool with_code,
                  const std::function<void()>& apply) {
  auto* card = new CardFrame;
  QLabel* title = text_label((rank + " " + translated_text(capitalized(fix.title))).trimmed(), Tone::plain, "subtitle");
  title->setAlignment(Qt::AlignVCenter);
  QBoxLayout* head = box(QBoxLayout::LeftToRight, {title, gain_badge(before, fix.trial)});
  head->setStretch(0, 1);
  card->add(head);
  QBoxLayout* bars = box(QBoxLayout::LeftToRight, {});
  bars->setSpacing(24);
  bars->addWidget(new BeforeAfter(Tr::tr("Time"), time_side(before.outcome, before.seconds),
                                  time_side(fix.trial.outcome, fix.trial.seconds, fix.trial.seconds_range)),
                  1);
  if (fix.trial.core_hours)
    bars->addWidget(new BeforeAfter(Tr::tr("Cost"), bill_side(before), bill_side(fix.trial)), 1);
  card->add(bars);
  card->add_fact(Tr::tr("Why"), translated_text(fix.reason));
  card->add_fact(Tr::tr("Trade-off"), translated_text(capitalized(fix.cost)));
  if (fix.trial.tightest && tone_of(*fix.trial.tightest) != Tone::good)
    card->add_fact(Tr::tr("Limit"), translated_text(capitalized(limit_text(fix.trial))), Tone::warning);

  const QString settings = settings_code(fix.conf);
  const QString sql = joined_code({QString::fromStdString(fix.setup), QString::fromStdString(fix.sql.value_or(""))});
  std::vector<std::pair<QString, QString>> codes{{sql.isEmpty()        ? Tr::tr("Settings")
                                                  : settings.isEmpty() ? "SQL"
                                                                       : Tr::tr("Settings and SQL"),
                                                  joined_code({settings, sql})},
                                                 {"PySpark", QString::fromStdString(fix.pyspark).trimmed()}};
  std::erase_if(codes, [](const auto& code) { return code.second.isEmpty(); });
  if (!codes.empty()) {
    auto* tabs = new QTabBar;
    QWidget* code = code_tabs(codes, *tabs);
    card->add(code);
    code->setVisible(with_code);
    if (!with_code) {
      QPushButton* reveal = button(Tr::tr("Show the code"), [code] { code->show(); });
      reveal->setProperty("role", "link");
      QObject::connect(reveal, &QPushButton::clicked, reveal, &QWidget::hide);
      head->addWidget(reveal);
    }
    QPushButton* copy = button(Tr::tr("Copy"), [] {});
    QObject::connect(copy, &QPushButton::clicked, tabs,
                     [copy, tabs, codes] { copy_from(*copy, codes[tabs->currentIndex()].second); });
    head->addWidget(copy);
  }
  if (apply) head->addWidget(primary_button(Tr::tr("Apply"), apply));
  return card;
}

}  // namespace joinscope::gui
