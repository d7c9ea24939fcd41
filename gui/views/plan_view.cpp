#include <algorithm>

#include "gui/kit/cards.h"
#include "gui/kit/page_view.h"
#include "gui/views/fix_cards.h"
#include "gui/views/plan_canvas.h"
#include "gui/views/stage_parts.h"
#include "gui/views/views.h"
#include "model/report/answer.h"

namespace joinscope::gui {
namespace {

class PlanPane : public View {
 public:
  explicit PlanPane(Session& shown) : View(shown) {
    search_->setObjectName("search");
    search_->setPlaceholderText(Tr::tr("Find a table, column or operator"));
    search_->setClearButtonEnabled(true);
    search_->setFixedWidth(16 * fontMetrics().height());
    found_->setObjectName("matches");
    details_->setLayout(box(QBoxLayout::LeftToRight, {reasons_, stage_}, 8));
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(canvas_);
    splitter->addWidget(details_);
    splitter->setSizes({6200, 3800});
    setLayout(with_tools(splitter, {search_, found_, button(Tr::tr("Fit"), [this] { canvas_->fit(); }), initial_,
                                    every_, tool_hint(Tr::tr("Bars show stage time. Sizes are uncompressed."))}));
    connect(every_, &QCheckBox::clicked, this, [this] { refresh(); });
    connect(initial_, &QCheckBox::clicked, this, [this](bool wanted) {
      wants_initial_ = wanted;
      refresh();
    });
    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
      canvas_->search(text);
      count_matches();
    });
    connect(search_, &QLineEdit::returnPressed, this, [this] {
      canvas_->next_match();
      count_matches();
    });
    addAction(Tr::tr("Find"), QKeySequence::Find, this, [this] {
      search_->setFocus();
      search_->selectAll();
    });
  }

  QWidget& picture() override { return *canvas_; }

 private:
  void refresh() override {
    const QueryReport* query = session.query();
    // Unless the user has chosen, both plans show where AQE changed a join and they are few enough to read.
    const bool replanned =
        query != nullptr && query->joins.size() <= 2 &&
        std::ranges::any_of(query->joins, [](const JoinReport& join) { return join.initial_strategy.has_value(); });
    initial_->setChecked(wants_initial_.value_or(replanned));
    initial_->setEnabled(query != nullptr && query->initial_plan && query->final_plan);
    canvas_->lay_out(every_->isChecked() ? Folding::every_operator : Folding::main_operators, initial_->isChecked());
    count_matches();
    details_->setVisible(canvas_->selected() != nullptr);
    if (canvas_->selected() != nullptr) show_details(*canvas_->selected(), *query);
  }

  void count_matches() {
    found_->setVisible(!search_->text().trimmed().isEmpty());
    found_->setText(canvas_->matches() == 0 ? Tr::tr("No match")
                                            : Tr::tr("%1 of %2").arg(canvas_->match() + 1).arg(canvas_->matches()));
  }

  void show_details(const PlanView& node, const QueryReport& query) {
    std::vector<QWidget*> cards;
    for (const Finding* finding : canvas_->selected_findings())
      cards.push_back(finding_card(session, *finding, &query, FindingLook::brief));
    auto* card = new CardFrame(qt(node.name));
    if (!node.detail.empty()) card->add(text_label(qt(node.detail).left(4000), Tone::plain, "snippet"));
    for (const Paragraph& reason : operator_reasons(node, query)) card->add(reason);
    cards.push_back(card);
    reasons_->show_widgets(cards);
    const auto stage = std::ranges::find(query.stages, node.stage, &StageReport::id);
    stage_->setVisible(stage != query.stages.end());
    if (stage != query.stages.end()) stage_->show_widgets({stage_card(session, *stage)});
  }

  PlanCanvas* canvas_ = new PlanCanvas(session);
  QWidget* details_ = new QWidget;
  PageView* reasons_ = new PageView(0);
  PageView* stage_ = new PageView(0);
  QLineEdit* search_ = new QLineEdit;
  QLabel* found_ = plain_label("", "faint");
  QCheckBox* initial_ = new QCheckBox(Tr::tr("Initial plan beside it"));
  QCheckBox* every_ = new QCheckBox(Tr::tr("Every operator"));
  std::optional<bool> wants_initial_;
};

}  // namespace

View* make_plan_view(Session& session) { return new PlanPane(session); }

}  // namespace joinscope::gui
