#include "formats/edit/json_edit.h"
#include "gui/kit/cards.h"
#include "gui/kit/code_edit.h"
#include "gui/kit/page_view.h"
#include "gui/views/views.h"

namespace joinscope::gui {
namespace {

QWidget* titled(const QString& title, QWidget* content, QWidget* tool = nullptr) {
  auto* panel = new QWidget;
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {content}, 6);
  layout->insertLayout(0, box(QBoxLayout::LeftToRight, {plain_label(title, "heading"), nullptr, tool}));
  panel->setLayout(layout);
  return panel;
}

// The SQL, the tables' figures and the source are three views of one text.
class EditorView : public View {
 public:
  explicit EditorView(Session& shown) : View(shown) {
    sql_->setObjectName("sql");
    source_->setObjectName("source");
    source_->setLineWrapMode(QPlainTextEdit::NoWrap);
    fields_->setHorizontalHeaderLabels({Tr::tr("Table"), Tr::tr("Figure"), Tr::tr("Value")});
    fields_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    fields_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    fields_->verticalHeader()->hide();
    fields_->setTabKeyNavigation(false);
    fields_->setShowGrid(false);
    fields_->setAlternatingRowColors(true);

    auto* left = new QSplitter(Qt::Vertical);
    left->addWidget(titled(Tr::tr("Query"), sql_));
    left->addWidget(titled(Tr::tr("Tables and hot keys"), fields_,
                           button(Tr::tr("Add a hot key…"), [this] { ask_for_hot_key(); })));
    left->setSizes({350, 650});
    panes_->addWidget(left);
    panes_->addWidget(titled(Tr::tr("Scenario file"), source_));
    panes_->setSizes({450, 550});
    notice_->show_notice(
        Tr::tr("A log cannot be edited, but its query can become a scenario with SQL and tables that can."),
        primary_button(Tr::tr("Open as a scenario"), [this] { session.open_query_as_scenario(); }));
    setLayout(box(QBoxLayout::TopToBottom, {panes_, pasted_pane_, notice_}));

    sql_->on_edited = [this](const std::string& sql) { session.edit(app::changed(session.draft(), "sql", sql)); };
    source_->on_edited = [this](const std::string& text) {
      app::Draft draft = session.draft();
      draft.text = text;
      session.edit(draft);
    };
    pasted_->setObjectName("pasted");
    pasted_->setLineWrapMode(QPlainTextEdit::NoWrap);
    pasted_->on_edited = [this](const std::string& text) {
      app::Draft draft = session.draft();
      draft.pasted = text.empty() ? "\n" : text;
      session.edit(draft);
    };
    connect(fields_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
      session.edit(app::changed(session.draft(), form_.fields[item->row()].pointer, item->text().toStdString()));
    });
  }

 private:
  void refresh() override {
    const std::optional<std::string>& text = session.draft().text;
    panes_->setVisible(text.has_value());
    const std::string& pasted = session.draft().pasted;
    pasted_pane_->setVisible(!pasted.empty());
    pasted_->show_text(pasted);
    notice_->setVisible(!text && pasted.empty());
    if (!text) return;
    source_->show_text(*text);
    // Broken JSON has no form; the last one stays, and cannot be edited.
    formats::ScenarioForm form = formats::scenario_form(*text);
    const bool readable = !form.sql.empty() || !form.fields.empty();
    sql_->setEnabled(readable);
    fields_->setEnabled(readable);
    if (readable) show_form(std::move(form));
    mark_fault(*text);
  }

  void show_form(formats::ScenarioForm form) {
    form_ = std::move(form);
    sql_->show_text(form_.sql);
    const QSignalBlocker quiet(fields_);
    fields_->setRowCount(static_cast<int>(form_.fields.size()));
    for (int row = 0; const formats::ScenarioField& field : form_.fields) {
      for (int column = 0; const std::string& text : {field.table, field.name, field.value}) {
        auto* item = new QTableWidgetItem(qt(text));
        item->setFlags(column == 2 ? item->flags() : Qt::ItemIsEnabled);
        fields_->setItem(row, column++, item);
      }
      ++row;
    }
  }

  void mark_fault(const std::string& text) {
    std::optional<int> in_source;
    std::optional<int> in_sql;
    const std::optional<Diagnostic>& fault = session.fault();
    if (fault && session.stale() && fault->where.line > 0) {
      in_source = source_->document()->findBlockByNumber(fault->where.line - 1).position() + fault->where.column - 1;
      if (const auto offset = app::sql_offset(text, fault->where))
        in_sql = QString::fromStdString(form_.sql.substr(0, *offset)).size();
    }
    source_->mark_fault(in_source, fault ? translated_text(fault->message) : "");
    sql_->mark_fault(in_sql, fault ? translated_text(fault->message) : "");
  }

  void ask_for_hot_key() {
    const app::InputPtr& input = session.evaluation().loaded.input;
    if (!input || input->scenario() == nullptr) return;
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Tr::tr("Add a hot key"));
    auto* column = new QComboBox;
    for (const TablePtr& table : input->scenario()->tables) {
      for (const Field& field : table->columns) {
        column->addItem(qt(table->name + "." + field.name),
                        QStringList{QString::fromStdString(table->name), QString::fromStdString(field.name)});
      }
    }
    auto* value = new QLineEdit("1");
    auto* share = new QLineEdit("20%");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QFormLayout(dialog);
    layout->addRow(Tr::tr("Column"), column);
    layout->addRow(Tr::tr("Value"), value);
    layout->addRow(Tr::tr("Share of the rows"), share);
    layout->addRow(buttons);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, dialog, [=, this] {
      const QStringList names = column->currentData().toStringList();
      session.edit(app::with_hot_key(session.draft(), names.value(0).toStdString(), names.value(1).toStdString(),
                                     value->text().toStdString(), share->text().toStdString()));
      dialog->accept();
    });
    dialog->open();
  }

  formats::ScenarioForm form_;
  CodeEdit* sql_ = new CodeEdit(CodeEdit::Language::sql);
  CodeEdit* source_ = new CodeEdit(CodeEdit::Language::json);
  CodeEdit* pasted_ = new CodeEdit(CodeEdit::Language::sql);
  QWidget* pasted_pane_ =
      titled(Tr::tr("Pasted text. Give a table's size on a line of its own: orders: 40 GB, 200M rows"), pasted_);
  QTableWidget* fields_ = new QTableWidget(0, 3);
  QSplitter* panes_ = new QSplitter;
  PageView* notice_ = new PageView;
};

}  // namespace

View* make_editor_view(Session& session) { return new EditorView(session); }

}  // namespace joinscope::gui
