#include "gui/kit/cards.h"

#include <algorithm>

#include "gui/kit/canvas.h"
#include "gui/kit/table.h"
#include "model/base/text.h"

namespace joinscope::gui {
namespace {

class TileRow : public Canvas {
 public:
  explicit TileRow(std::vector<Tile> tiles) : tiles_(std::move(tiles)) {
    std::erase_if(tiles_, [](const Tile& tile) { return tile.value.isEmpty(); });
    QStringList words;
    for (const Tile& tile : tiles_) words << tile.name + ": " + tile.value;
    setAccessibleName(words.join(", "));
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override {
    const bool has_notes = !std::ranges::all_of(tiles_, &QString::isEmpty, &Tile::note);
    return {0, tiles_.empty() ? 0 : qRound((has_notes ? 4.5 : 3.5) * line_height())};
  }

 private:
  void paint(QPainter& painter) override {
    constexpr double gap = 8;
    painter.fillRect(rect(), theme().window);
    const double line = line_height();
    // The first tiles matter most, so the last give way in a narrow window.
    const auto shown = std::min(std::ssize(tiles_), static_cast<std::ptrdiff_t>(width() / (7 * line)) + 1);
    const double pitch = (width() + gap) / static_cast<double>(std::max<std::ptrdiff_t>(shown, 1));
    for (QRectF area(0.5, 0.5, pitch - gap - 1, height() - 1); const Tile& tile : tiles_ | std::views::take(shown)) {
      draw_box(painter, area, theme().page, theme().line, 8);
      const QRectF row(area.left() + 12, area.top() + 0.45 * line, area.width() - 18, line);
      draw_text(painter, row, tile.name, theme().faint);
      draw_text(painter, row.translated(0, 2.6 * line), tile.note, theme().faint);
      const double room = row.width() / (QFontMetricsF(styled(font(), 1, true)).horizontalAdvance(tile.value) + 3);
      painter.setFont(styled(font(), std::clamp(room, 1.0, 1.45)));
      draw_text(painter, row.translated(0, 1.35 * line), tile.value, theme().of(tile.tone), Qt::AlignLeft, true);
      painter.setFont(font());
      add_spot(painter, area, (tile.name + ": " + tile.value + "\n" + tile.note).trimmed());
      area.translate(pitch, 0);
    }
  }

  std::vector<Tile> tiles_;
};

}  // namespace

Snippet::Snippet(const QString& code) {
  more_->setProperty("role", "link");
  setLayout(box(QBoxLayout::TopToBottom, {label_, more_}));
  layout()->setSpacing(2);
  layout()->setAlignment(more_, Qt::AlignLeft);
  show_code(code);
}

void Snippet::show_code(const QString& code) {
  constexpr int first_lines = 6;
  code_ = code;
  const auto lines = code.count('\n') + 1;
  const bool is_long = lines > 2 * qsizetype{first_lines};
  label_->setText(is_long && !is_open_ ? code.section('\n', 0, first_lines - 1) + "\n…" : code);
  more_->setText(is_open_ ? Tr::tr("Show less") : Tr::tr("Show all %1 lines").arg(lines));
  more_->setVisible(is_long);
}

QLabel* text_label(const QString& text, Tone tone, const char* role) {
  static const QRegularExpression unit(R"((?<=\d) (?=(ms|s|min|h|[KMGTP]iB|billion)\b))");
  // A line must not break between a number and its unit, but code stays exactly as it is.
  QLabel* label = plain_label(role == std::string_view("snippet") ? text : QString(text).replace(unit, "\u00A0"), role);
  set_tone(*label, tone);
  label->setWordWrap(true);
  label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // Else one long path would set the width of the page.
  label->setMinimumWidth(1);
  return label;
}

QLabel* badge(const QString& text, Tone tone) {
  QLabel* label = plain_label(text, "badge");
  set_tone(*label, tone);
  label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return label;
}

QPushButton* primary_button(const QString& text, const std::function<void()>& on_click) {
  QPushButton* made = button(text, on_click);
  made->setProperty("role", "primary");
  return made;
}

CardFrame::CardFrame(const QString& title, Tone tone) {
  setProperty("role", "card");
  set_tone(*this, tone);
  setLayout(column_);
  if (!title.isEmpty()) add(text_label(title, Tone::plain, "subtitle"));
}

void CardFrame::add_fact(const QString& label, const QString& text, Tone tone) {
  if (text.isEmpty()) return;
  if (facts_ == nullptr || column_->itemAt(column_->count() - 1) != facts_) {
    add(facts_ = new QGridLayout);
    facts_->setColumnStretch(1, 1);
    facts_->setVerticalSpacing(5);
  }
  QLabel* name = plain_label(label, tone == Tone::faint ? "" : "heading");
  set_tone(*name, tone);
  const int row = facts_->count() / 2;
  name->setAlignment(Qt::AlignTop);
  name->setTextInteractionFlags(Qt::TextSelectableByMouse);
  facts_->addWidget(name, row, 0);
  facts_->addWidget(text_label(text), row, 1);
}

void CardFrame::add(const PageBlock& block) {
  if (const auto* grid = std::get_if<Grid>(&block)) return add(make_table(*grid));
  const auto& paragraph = std::get<Paragraph>(block);
  const QString label = translated_text(trimmed(paragraph.label));
  if (paragraph.verbatim) {
    add(text_label(label, Tone::faint));
    add(text_label(qt(paragraph.text), Tone::plain, "snippet"));
  } else if (label.isEmpty()) {
    add(text_label(translated_text(paragraph.text), paragraph.tone));
  } else {
    add_fact(label == "-" ? "•" : label, translated_text(paragraph.text), paragraph.tone);
  }
}

CardFrame* section_card(const Section& section) {
  auto* card = new CardFrame(translated_text(section.title).left(300));
  for (const PageBlock& block : section.blocks) card->add(block);
  return card;
}

QWidget* remarks_card(const QString& title, const std::vector<std::string>& remarks, Tone tone) {
  if (remarks.empty()) return nullptr;
  auto* card = new CardFrame(title);
  for (const std::string& remark : remarks) card->add_fact("•", translated_text(remark), tone);
  return card;
}

QWidget* tile_row(const std::vector<Tile>& tiles) { return new TileRow(tiles); }

}  // namespace joinscope::gui
