#include <algorithm>

#include "gui/kit/cards.h"
#include "gui/kit/page_view.h"
#include "gui/lessons/lesson_words.h"
#include "gui/views/fix_cards.h"
#include "gui/views/spending_bar.h"
#include "gui/views/stage_parts.h"
#include "gui/views/views.h"
#include "model/base/conf/keys.h"
#include "model/report/cluster_terms.h"
#include "model/report/culprit.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

constexpr std::int64_t outside_queries_row = -1;
constexpr int query_time_column = 2;

struct StageTotals {
  double tasks = 0;
  double task_seconds = 0;
  double seconds = 0;
  double shuffled = 0;
  double spilled = 0;

  explicit StageTotals(std::span<const StageReport> stages) {
    for (const StageReport& stage : stages) {
      tasks += static_cast<double>(stage.tasks);
      task_seconds += stage.task_seconds.value_or(0);
      seconds += stage_length(stage).value_or(0);
      shuffled += stage.shuffle_write_bytes.value_or(0);
      spilled += stage.spill_bytes.value_or(0);
    }
  }

  void add_cells(std::vector<TableCell>& cells) const {
    cells.push_back({tasks > 0 ? count_label(tasks) : "", tasks});
    cells.push_back({task_seconds > 0 ? seconds_label(task_seconds) : "", task_seconds});
    cells.push_back({shuffled > 0 ? bytes_label(shuffled) : "", shuffled});
    cells.push_back({spilled > 0 ? bytes_label(spilled) : "", spilled, Tone::warning});
  }
};

TableCell trouble_cell(const QueryReport& query) {
  const Finding* worst = query.findings.empty() ? nullptr : &query.findings.front();
  const QString tip = worst == nullptr ? "" : translated(worst->text);
  if (query.outcome != Outcome::ok)
    return {
        .text = outcome_name(query.outcome), .tone = is_failure(query.outcome) ? Tone::bad : Tone::warning, .tip = tip};
  if (worst == nullptr || worst->severity == Severity::note) return {};
  return {.text = finding_name(*worst), .tone = tone_of(worst->severity), .tip = tip};
}

TableData query_rows(const RunReport& report) {
  TableData data{{{Tr::tr("Query")},
                  {Tr::tr("Description")},
                  {Tr::tr("Time"), true},
                  {Tr::tr("Finding")},
                  {Tr::tr("Joins"), true, true},
                  {Tr::tr("Tasks"), true, true},
                  {Tr::tr("Task time"), true, true},
                  {Tr::tr("Shuffled"), true, true},
                  {Tr::tr("Spill"), true, true}},
                 1};
  const StageTotals outside(report.other_stages);
  double longest = std::max(outside.seconds, 1e-9);
  for (const QueryReport& query : report.queries) longest = std::max(longest, query.seconds.value_or(0));
  for (const QueryReport& query : report.queries) {
    const QString description = qt(std::string_view(query.description).substr(0, 400)).simplified();
    const auto joins = static_cast<double>(query.joins.size());
    data.rows.push_back({query.id,
                         {{QString::number(query.id), static_cast<double>(query.id)},
                          {query.parent ? Tr::tr("Inside query %1: %2").arg(QString::number(*query.parent), description)
                           : description.isEmpty() ? "–"
                                                   : description},
                          {seconds_label(query.seconds), query.seconds, Tone::plain,
                           query.seconds ? Figure(*query.seconds / longest) : std::nullopt},
                          trouble_cell(query),
                          {joins > 0 ? count_label(joins) : "", joins}}});
    StageTotals(query.stages).add_cells(data.rows.back().cells);
  }
  if (report.other_stages.empty()) return data;
  data.rows.push_back({outside_queries_row,
                       {{"–", -1},
                        {.text = Tr::tr("Outside queries"), .tone = Tone::faint},
                        {seconds_label(outside.seconds), outside.seconds, Tone::plain, outside.seconds / longest},
                        {},
                        {}}});
  outside.add_cells(data.rows.back().cells);
  return data;
}

QString run_summary(const RunReport& report) {
  const Figure core_hours = core_hours_of(report);
  const Figure money = money_for(report, core_hours, report.seconds);
  QStringList facts{translated(verdict(report).text)};
  if (core_hours) facts << Tr::tr("%1 core-hours").arg(qt(core_hours_text(*core_hours)));
  if (money) facts << qt(money_text(*money, report.price->currency));
  return facts.join(" · ");
}

class OverviewView : public View {
 public:
  explicit OverviewView(Session& shown) : View(shown) {
    queries_->setObjectName("queries");
    stages_->setObjectName("stages");
    filter_->setObjectName("filter");
    filter_->setPlaceholderText(Tr::tr("Filter the queries"));
    filter_->setClearButtonEnabled(true);
    filter_->setMaximumWidth(14 * fontMetrics().height());
    summary_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    stages_title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* head = new CardFrame;
    QBoxLayout* names = box(QBoxLayout::LeftToRight, {title_, summary_});
    names->setStretch(0, 1);
    head->add(names);
    QBoxLayout* bars = box(QBoxLayout::LeftToRight, {time_, cores_});
    bars->setSpacing(28);
    head->add(bars);
    queries_card_->add(
        box(QBoxLayout::LeftToRight, {plain_label(Tr::tr("Queries"), "heading"), nullptr, filter_, convert_}));
    queries_card_->add(queries_);
    queries_->setMinimumHeight(4 * fontMetrics().height());
    auto* stages_card = new CardFrame;
    stages_card->add(stages_title_);
    stages_card->add(stages_);
    for (CardFrame* card : {queries_card_, stages_card}) {
      card->column().setContentsMargins(10, 8, 10, 6);
      card->column().setSpacing(4);
    }
    lists_->addWidget(queries_card_);
    lists_->addWidget(stages_card);
    auto* body = new QSplitter;
    body->addWidget(lists_);
    body->addWidget(details_);
    for (QSplitter* splitter : {lists_, body}) {
      splitter->setHandleWidth(8);
      splitter->setChildrenCollapsible(false);
    }
    body->setSizes({5700, 4300});
    QBoxLayout* layout = box(QBoxLayout::TopToBottom, {head, body}, 10);
    layout->setStretch(1, 1);
    setLayout(layout);
    connect_tables();
  }

 private:
  void connect_tables() {
    connect(filter_, &QLineEdit::textChanged, queries_, &Table::filter);
    connect(addAction(Tr::tr("Find"), QKeySequence::Find), &QAction::triggered, filter_,
            [this] { filter_->setFocus(); });
    queries_->on_chosen = [this](std::int64_t id) {
      outside_ = id == outside_queries_row;
      outside_ ? session.select({}) : session.show_query(id);
    };
    queries_->on_opened = [this](std::int64_t /*id*/) { Q_EMIT session.view_wanted("Answer"); };
    stages_->on_chosen = [this](std::int64_t id) { session.select({static_cast<int>(id)}); };
    stages_->on_opened = [this](std::int64_t id) {
      session.select({static_cast<int>(id)});
      Q_EMIT session.view_wanted(outside_ ? "Timeline" : "Plan");
    };
  }

  void refresh() override {
    const ReportPtr& report = session.report();
    if (!report) return;
    const QueryReport* query = session.query();
    const std::optional<int> chosen = session.selection().stage;
    const std::pair subject(session.opened(), query == nullptr ? outside_queries_row : query->id);
    if (std::exchange(subject_, subject) != subject) outside_ = false;
    if (chosen) outside_ = std::ranges::contains(report->other_stages, *chosen, &StageReport::id);
    if (outside_) query = nullptr;
    const bool is_new = std::exchange(shown_, report) != report;
    if (is_new) show_run(*report);
    queries_->choose(query == nullptr ? outside_queries_row : query->id);
    convert_->setEnabled(query != nullptr && !query->stages.empty());

    const std::vector<StageReport>& stages = query != nullptr ? query->stages : report->other_stages;
    const std::vector<Finding>& findings = query != nullptr ? query->findings : report->findings;
    if (std::exchange(listed_, &stages) != &stages || is_new) {
      stages_title_->setText(query == nullptr ? Tr::tr("Stages outside SQL queries")
                                              : Tr::tr("Stages of query %1").arg(query->id));
      stages_->show_data(stage_rows(stages, findings));
      if (!stages_->isSortingEnabled()) stages_->sort_by(stage_time_column);
    }
    const std::optional<int> wanted = chosen ? chosen : findings.empty() ? std::nullopt : findings.front().stage;
    auto stage = std::ranges::find(stages, wanted, &StageReport::id);
    if (stage == stages.end()) stage = std::ranges::max_element(stages, {}, stage_length);
    if (stage == stages.end()) return details_->show_notice(Tr::tr("No stage ran."));
    stages_->choose(stage->id);
    std::vector<QWidget*> cards{stage_card(session, *stage)};
    for (const Finding& finding : findings) {
      if (finding.stage == stage->id) cards.push_back(finding_card(session, finding, query, FindingLook::brief));
    }
    constexpr std::size_t most_overall = 3;
    for (const Finding& finding : report->findings | std::views::take(most_overall)) {
      if (finding.severity != Severity::note && (query != nullptr || finding.stage != stage->id))
        cards.push_back(finding_card(session, finding, nullptr, FindingLook::brief));
    }
    details_->show_widgets(cards);
  }

  void show_run(const RunReport& report) {
    title_->setText(qt(lesson_text(report.title)).simplified());
    summary_->setText(run_summary(report));
    time_->show_parts(app::time_spent(report), Tr::tr("No stage runs"), seconds_label);
    cores_->setAccessibleName(report.price ? Tr::tr("Where the executors' cost went")
                                           : Tr::tr("Where the core-hours went"));
    cores_->show_parts(app::cores_spent(report, static_cast<double>(session.evaluation().conf[keys::task_cpus])),
                       Tr::tr("Idle cores"), [&](double hours) {
                         QString text = Tr::tr("%1 core-hours").arg(qt(core_hours_text(hours)));
                         if (report.price)
                           text += ", " + qt(money_text(hours * report.price->executor_core, report.price->currency));
                         return text;
                       });
    const bool is_log = session.evaluation().loaded.log != nullptr;
    convert_->setVisible(is_log);
    queries_card_->setVisible(!report.queries.empty() && (is_log || report.queries.size() > 1));
    queries_->show_data(query_rows(report));
    if (std::exchange(sized_for_, session.opened()) != session.opened()) {
      // Half of the height, unless the queries are few.
      const int parts = std::min(queries_->model()->rowCount() + 4, 10);
      lists_->setSizes({1000 * parts, 1000 * (20 - parts)});
    }
    if (!queries_->isSortingEnabled()) queries_->sort_by(query_time_column);
  }

  QLabel* title_ = plain_label("", "subtitle");
  QLabel* summary_ = plain_label("", "faint");
  SpendingBar* time_ = new SpendingBar(session, Tr::tr("Where the time went"));
  SpendingBar* cores_ = new SpendingBar(session, "");
  QSplitter* lists_ = new QSplitter(Qt::Vertical);
  CardFrame* queries_card_ = new CardFrame;
  QLineEdit* filter_ = new QLineEdit;
  QPushButton* convert_ = button(Tr::tr("Open as a scenario"), [this] { session.open_query_as_scenario(); });
  Table* queries_ = new Table;
  QLabel* stages_title_ = plain_label("", "heading");
  Table* stages_ = new Table;
  PageView* details_ = new PageView(0);
  ReportPtr shown_;
  const std::vector<StageReport>* listed_ = nullptr;
  std::pair<int, std::int64_t> subject_;
  int sized_for_ = 0;
  bool outside_ = false;  // the row of the stages that belong to no query is chosen
};

}  // namespace

View* make_overview_view(Session& session) { return new OverviewView(session); }

}  // namespace joinscope::gui
