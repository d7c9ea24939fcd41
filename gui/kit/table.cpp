#include "gui/kit/table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gui/kit/canvas.h"

namespace joinscope::gui {
namespace {

constexpr int sort_role = Qt::UserRole;
constexpr int cell_padding = 6;

int bar_width(const QFontMetrics& metrics) { return 5 * metrics.height() / 2; }

}  // namespace

class Table::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void replace(TableData fresh) {
    beginResetModel();
    table = std::move(fresh);
    for (TableData::Row& row : table.rows) row.cells.resize(table.columns.size());
    endResetModel();
  }

  const TableCell& cell(const QModelIndex& at) const { return table.rows[at.row()].cells[at.column()]; }

  int rowCount(const QModelIndex& above) const override { return above.isValid() ? 0 : std::ssize(table.rows); }
  int columnCount(const QModelIndex& above) const override { return above.isValid() ? 0 : std::ssize(table.columns); }

  QVariant data(const QModelIndex& at, int role) const override {
    const TableCell& one = cell(at);
    if (role == Qt::DisplayRole) return one.text;
    if (role == Qt::ToolTipRole) return tip_text(one.tip.isEmpty() && one.text.size() > 16 ? one.text : one.tip);
    if (role != sort_role) return {};
    return one.number || table.columns[at.column()].is_figure ? QVariant(one.number.value_or(-1)) : one.text;
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || std::cmp_greater_equal(section, table.columns.size())) return {};
    const TableData::Column& column = table.columns[section];
    if (role == Qt::DisplayRole) {
      // The style's own arrow would cover a heading that stands at the right.
      const QString arrow = section != sorted_column ? "" : descending ? "▾" : "▴";
      return (column.is_figure ? arrow + " " + column.heading : column.heading + " " + arrow).trimmed();
    }
    if (role == Qt::InitialSortOrderRole) return column.is_figure ? Qt::DescendingOrder : Qt::AscendingOrder;
    if (role != Qt::TextAlignmentRole) return {};
    return (Qt::AlignVCenter | (column.is_figure ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  }

  TableData table;
  int sorted_column = -1;
  bool descending = true;
};

class Table::Delegate : public QStyledItemDelegate {
 public:
  explicit Delegate(Table& owner) : QStyledItemDelegate(&owner), owner_(owner) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const TableCell& cell = owner_.model_->cell(owner_.sorted_->mapToSource(index));
    const bool chosen = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->fillRect(option.rect, chosen ? blend(theme().page, theme().accent, owner_.hasFocus() ? 0.24 : 0.14)
                                   : index.row() % 2 == 1 ? blend(theme().page, theme().panel, 0.8)
                                                          : theme().page);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(option.font);
    QRectF area = option.rect.adjusted(cell_padding, 0, -cell_padding, 0);
    if (cell.swatch.isValid()) {
      draw_box(*painter, {area.left(), area.center().y() - 5, 10, 10}, cell.swatch, Qt::NoPen, 2);
      area.setLeft(area.left() + 16);
    }
    if (cell.bar) {
      const double wide = bar_width(option.fontMetrics);
      const bool alarming = cell.tone == Tone::bad || cell.tone == Tone::warning;
      draw_meter(*painter, {area.left(), area.center().y() - 3, wide, 6}, *cell.bar,
                 alarming ? theme().of(cell.tone) : theme().accent);
      area.setLeft(area.left() + wide + 4);
    }
    draw_text(*painter, area, cell.text, theme().of(cell.tone),
              owner_.model_->table.columns[index.column()].is_figure ? Qt::AlignRight : Qt::AlignLeft,
              cell.tone == Tone::strong || cell.tone == Tone::bad);
    painter->restore();
  }

 private:
  Table& owner_;
};

Table::Table() : model_(new Model(this)) {
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(sort_role);
  sorted_->setFilterKeyColumn(-1);
  sorted_->setFilterCaseSensitivity(Qt::CaseInsensitive);
  setModel(sorted_);
  setItemDelegate(new Delegate(*this));
  setFrameShape(QFrame::NoFrame);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  horizontalHeader()->setHighlightSections(false);
  // Its own least width depends on the font, and would make a narrow column overflow the table.
  horizontalHeader()->setMinimumSectionSize(1);
  horizontalHeader()->setSectionsClickable(false);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
    if (on_opened) on_opened(id_at(index));
  });
}

void Table::show_data(TableData shown) {
  model_->replace(std::move(shown));
  measure_columns();
}

void Table::sort_by(int column) {
  horizontalHeader()->setSectionsClickable(true);
  connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this](int section, Qt::SortOrder order) {
    model_->sorted_column = section;
    model_->descending = order == Qt::DescendingOrder;
    horizontalHeader()->viewport()->update();
  });
  horizontalHeader()->setSortIndicator(column, Qt::DescendingOrder);
  setSortingEnabled(true);
  horizontalHeader()->setSortIndicatorShown(false);
  measure_columns();
}

void Table::filter(const QString& text) {
  const QScopedValueRollback quiet(choosing_, true);
  sorted_->setFilterFixedString(text);
}

void Table::choose(std::optional<std::int64_t> id) {
  const QScopedValueRollback quiet(choosing_, true);
  const auto& rows = model_->table.rows;
  const auto row = std::ranges::find(rows, id, &TableData::Row::id);
  const QModelIndex index =
      sorted_->mapFromSource(model_->index(row == rows.end() ? -1 : static_cast<int>(row - rows.begin()), 0));
  if (!index.isValid()) return selectionModel()->clear();
  if (index.row() != currentIndex().row()) setCurrentIndex(index);
}

void Table::fit_rows(int most) {
  most_rows_ = most;
  place_columns();
}

std::int64_t Table::id_at(const QModelIndex& index) const {
  return model_->table.rows[sorted_->mapToSource(index).row()].id;
}

void Table::measure_columns() {
  const TableData& table = model_->table;
  const QFontMetrics metrics = fontMetrics();
  const QFontMetrics bold(styled(font(), 1, true));
  verticalHeader()->setDefaultSectionSize(metrics.height() + 9);
  widths_.assign(table.columns.size(), 0);
  for (std::size_t at = 0; at < widths_.size(); ++at) {
    int widest = 0;
    // Measuring is slow, so text is measured only where it is about as long as the longest so far.
    for (qsizetype longest = 0, measured = 0; const TableData::Row& row : table.rows) {
      const TableCell& cell = row.cells[at];
      if (cell.text.isEmpty() || cell.text.size() < (measured++ < 50 ? 0 : longest + 1)) continue;
      longest = std::max(longest, cell.text.size());
      const QFontMetrics& used = cell.tone == Tone::strong || cell.tone == Tone::bad ? bold : metrics;
      widest = std::max(widest, used.horizontalAdvance(cell.text.left(80)) + (cell.swatch.isValid() ? 16 : 0) +
                                    (cell.bar ? bar_width(metrics) + 6 : 0));
    }
    if (widest > 0 || table.rows.empty()) {
      const int heading = metrics.horizontalAdvance(table.columns[at].heading) + (isSortingEnabled() ? 12 : 0);
      widths_[at] = std::max(heading, std::min(widest, 20 * metrics.height())) + 2 * cell_padding + 3;
    }
  }
  place_columns();
}

void Table::hide_minor_columns(std::vector<int>& widths) const {
  const TableData& table = model_->table;
  if (table.elastic >= widths.size()) return;
  const int give = std::max(widths[table.elastic] - 10 * fontMetrics().height(), 0);
  for (std::size_t at = widths.size(); at-- > 0;) {
    if (table.columns[at].is_minor && std::reduce(widths.begin(), widths.end()) - give > viewport()->width())
      widths[at] = 0;
  }
}

void Table::place_columns() {
  std::vector<int> widths = widths_;
  hide_minor_columns(widths);
  const int spare = viewport()->width() - std::reduce(widths.begin(), widths.end());
  if (const std::size_t elastic = model_->table.elastic; elastic < widths.size() && widths[elastic] > 0)
    widths[elastic] = std::max(widths[elastic] + spare, std::min(widths[elastic], 7 * fontMetrics().height()));
  for (int at = 0; const int wide : widths) {
    setColumnHidden(at, wide == 0);
    if (wide > 0) setColumnWidth(at, wide);
    ++at;
  }
  if (most_rows_ == 0) return;
  const bool scrolls = std::reduce(widths.begin(), widths.end()) > viewport()->width();
  setFixedHeight(horizontalHeader()->sizeHint().height() +
                 std::min(model_->rowCount({}), most_rows_) * verticalHeader()->defaultSectionSize() +
                 (scrolls ? horizontalScrollBar()->sizeHint().height() : 0));
  setVerticalScrollBarPolicy(model_->rowCount({}) > most_rows_ ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
}

void Table::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  if (!choosing_ && on_chosen && current.isValid() && current.row() != previous.row()) on_chosen(id_at(current));
}

void Table::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return && on_opened && currentIndex().isValid()) return on_opened(id_at(currentIndex()));
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  QString text;
  for (int row = -1; row < sorted_->rowCount(); ++row) {
    QStringList cells;
    for (int column = 0; column < sorted_->columnCount(); ++column) {
      if (widths_[column] == 0) continue;
      cells << (row < 0 ? model_->table.columns[column].heading : sorted_->index(row, column).data().toString());
    }
    text += cells.join('\t') + '\n';
  }
  QApplication::clipboard()->setText(text);
}

void Table::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  place_columns();
}

void Table::changeEvent(QEvent* event) {
  QTableView::changeEvent(event);
  if (event->type() == QEvent::FontChange) measure_columns();
}

Table* make_table(const Grid& grid) {
  TableData data{.elastic = grid.elastic};
  for (std::size_t at = 0; at < grid.headings.size(); ++at) {
    QString heading = translated_text(grid.headings[at]);
    if (!heading.isEmpty()) heading[0] = heading[0].toUpper();
    data.columns.push_back({heading, at < grid.alignment.size() && grid.alignment[at] == 'r'});
  }
  for (const std::vector<Cell>& cells : grid.rows) {
    TableData::Row& row = data.rows.emplace_back(std::ssize(data.rows));
    for (const Cell& cell : cells) row.cells.push_back({translated_text(cell.text), {}, cell.tone, cell.bar});
  }
  auto* table = new Table;
  table->show_data(std::move(data));
  table->fit_rows(40);
  return table;
}

}  // namespace joinscope::gui
