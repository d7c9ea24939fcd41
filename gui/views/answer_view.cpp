#include "gui/kit/page_view.h"
#include "gui/views/views.h"
#include "model/report/answer.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

class AnswerView : public View {
 public:
  explicit AnswerView(Session& shown) : View(shown) {
    QBoxLayout* layout = box(QBoxLayout::TopToBottom, {page_});
    layout->setSpacing(0);
    layout->addLayout(box(QBoxLayout::LeftToRight, {why_, complete_, nullptr}, 8));
    setLayout(layout);
    for (QCheckBox* option : {why_, complete_}) connect(option, &QCheckBox::toggled, this, [this] { refresh(); });
  }

  QWidget& picture() override { return *page_; }

 private:
  void refresh() override {
    if (!session.report()) return;
    AnswerOptions options{.why = why_->isChecked(), .complete = complete_->isChecked()};
    if (session.query() != nullptr && session.query() != leading_query(*session.report()))
      options.query = session.query()->id;
    page_->show_page(answer(*session.report(), options));
  }

  PageView* page_ = new PageView;
  QCheckBox* why_ = new QCheckBox("Give every reason");
  QCheckBox* complete_ = new QCheckBox("Cut no list short");
};

}  // namespace

View* make_answer_view(Session& session) { return new AnswerView(session); }

}  // namespace joinscope::gui
