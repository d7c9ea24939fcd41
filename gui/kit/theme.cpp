#include "gui/kit/theme.h"

#include "model/report/plain_text.h"

namespace joinscope::gui {
namespace {

const Theme light_theme{0xF2F4F7, 0xFFFFFF, 0xF4F6F9, 0xD0D7E0, 0x1C2430,
                        0x5F6B7A, 0x00785A, 0xA35F00, 0xC4380A, 0x0072B2};
const Theme dark_theme{0x20252D, 0x161A20, 0x232A34, 0x3C4654, 0xE3E8EF,
                       0x97A3B3, 0x3FCF9F, 0xF0B03C, 0xFF8359, 0x62B8EE};

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.panel, colours.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.ink);
    palette.setColor(QPalette::Disabled, role, blend(colours.faint, colours.window, 0.4));
  }
  for (const auto role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
    palette.setColor(role, colours.accent);
  for (const auto role : {QPalette::Base, QPalette::ToolTipBase, QPalette::HighlightedText})
    palette.setColor(role, colours.page);
  palette.setColor(QPalette::AlternateBase, colours.panel);
  palette.setColor(QPalette::PlaceholderText, colours.faint);
  palette.setColor(QPalette::Mid, colours.line);
  return palette;
}

const char* tone_name(Tone tone) {
  return std::array{"plain", "strong", "faint", "good", "warning", "bad", "accent"}[std::to_underlying(tone)];
}

QString tone_styles(const Theme& colours) {
  QString styles;
  for (const Tone tone : {Tone::faint, Tone::good, Tone::warning, Tone::bad, Tone::accent}) {
    styles += QString(R"(
      QLabel[tone=%1], QCheckBox[tone=%1] { color: %2 }
      QLabel[role=badge][tone=%1] { background: %3 }
      QFrame[role=card][tone=%1] { border: 1px solid %4 }
      QLineEdit[tone=%1] { border: 1px solid %2 })")
                  .arg(tone_name(tone), colours.of(tone).name(), blend(colours.page, colours.of(tone), 0.14).name(),
                       blend(colours.page, colours.of(tone), 0.7).name());
  }
  return styles;
}

QString card_styles(const Theme& colours) {
  return QString(R"(
    QFrame[role=card] { background: %1; border: 1px solid %2; border-radius: 8px }
    QLabel[role=subtitle] { font-size: %8pt; font-weight: bold }
    QLabel[role=lead] { font-size: %8pt }
    QLabel[role=badge] { font-weight: bold; padding: 2px 7px; border-radius: 4px }
    QLabel[role=snippet] { font-family: monospace; background: %3; padding: 8px; border-radius: 6px }
    QLabel[tone=strong] { font-weight: bold }
    QPushButton { background: %1; border: 1px solid %2; border-radius: 5px; padding: 4px 12px }
    QPushButton:hover, QPushButton:pressed { background: %6 }
    QPushButton:focus { border-color: %4; outline: 0 }
    QPushButton[role=primary] { background: %4; border-color: %4; color: %1; font-weight: bold }
    QPushButton[role=primary]:hover, QPushButton[role=primary]:focus { background: %7 }
    QPushButton[role=link] { background: transparent; border-color: transparent; color: %4; padding: 2px 5px }
    QPushButton[role=link]:hover, QPushButton[role=link]:focus { background: %6 }
    QPushButton:disabled { background: transparent; border-color: %2; color: %5 }
    QPushButton[role=link]:disabled { border-color: transparent; color: %5 }
    QToolButton[role=reset] { border: 0; padding: 0 2px; color: %4; font-weight: bold }
    QToolButton[role=reset]:hover, QToolButton[role=reset]:focus { background: %6; border-radius: 3px }
    QLineEdit { background: %1; border: 1px solid %2; border-radius: 5px; padding: 3px 5px }
    QLineEdit:focus { border-color: %4 }
    QHeaderView { background: %1 }
    QHeaderView::section { background: %1; color: %5; border: 0; border-bottom: 1px solid %2; padding: 4px 5px }
    QAbstractScrollArea::corner { background: transparent; border: 0 }
    QTabBar { font-size: %9pt }
    QSplitter::handle { background: transparent }
    QScrollBar { background: transparent; width: 10px; height: 10px }
    QScrollBar::handle { background: %2; border-radius: 3px; margin: 2px; min-width: 6px; min-height: 6px }
    QScrollBar::handle:vertical { min-height: 28px }
    QScrollBar::handle:hover { background: %5 }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0 }
    QScrollBar::add-page, QScrollBar::sub-page { background: transparent }
  )")
      .arg(colours.page.name(), colours.line.name(), colours.panel.name(), colours.accent.name(), colours.faint.name(),
           blend(colours.page, colours.accent, 0.12).name(), blend(colours.accent, colours.ink, 0.35).name())
      .arg(qRound(1.1 * QApplication::font().pointSizeF()))
      .arg(qRound(QApplication::font().pointSizeF()));
}

QString style_sheet_of(const Theme& colours) {
  return QString(R"(
    QLabel[role=faint] { color: %1 }
    QLabel[role=heading] { font-weight: bold }
    QLabel[role=title] { font-size: %9pt; font-weight: bold }
    QLabel[role=question] { font-size: %9pt }
    QLabel[role=prose] { font-size: %8pt }
    QLabel[role=code] { font-family: monospace; background: %7; padding: 10px; border-radius: 6px }
    QPushButton[role=choice] { font-size: %8pt; padding: 12px }
    QPushButton[role=choice]:checked { background: %6; color: palette(base); font-weight: bold; border: 0; border-radius: 4px }
    QLabel[role=error] { color: %2; background: %3; padding: 8px 14px }
    QTabWidget::pane { border: 0; border-top: 1px solid %4 }
    QTabBar::tab { padding: 7px 11px; color: %1; border-bottom: 3px solid transparent }
    QTabBar::tab:selected { color: %5; border-color: %6 }
    QTabBar::tab:focus:selected { background: %7 }
    QScrollArea[role=side] { min-width: 16em; max-width: 16em }
    QToolBar { border: 0; spacing: 2px; padding: 2px 6px }
    QCheckBox::indicator:unchecked { border: 1px solid %1; border-radius: 2px; width: 11px; height: 11px }
    QSlider::groove:horizontal { height: 4px; background: %4; border-radius: 2px }
    QSlider::sub-page:horizontal { background: %6; border-radius: 2px }
    QSlider::handle:horizontal { width: 14px; margin: -5px 0; background: %6; border-radius: 7px }
    QSlider::handle:horizontal:focus { background: %5 }
  )")
      .arg(colours.faint.name(), colours.bad.name(), blend(colours.page, colours.bad, 0.12).name(), colours.line.name(),
           colours.ink.name(), colours.accent.name(), blend(colours.window, colours.accent, 0.12).name())
      .arg(qRound(1.4 * QApplication::font().pointSizeF()))
      .arg(qRound(1.7 * QApplication::font().pointSizeF()));
}

}  // namespace

QColor Theme::of(Tone tone) const {
  return std::array{ink, ink, faint, good, warning, bad, accent}[std::to_underlying(tone)];
}

const Theme& theme() {
  return QApplication::palette().color(QPalette::Window).lightness() < 128 ? dark_theme : light_theme;
}

QColor stage_colour(int stage) {
  constexpr std::array<QRgb, stage_colours> colours{0x5B9FE0, 0x45B89C, 0xE8B446, 0xA58BDB, 0x9DBE55, 0xDB8FB8,
                                                    0x74CBE3, 0xBC9A78, 0x8494E0, 0x72C477, 0xD3C95E};
  return colours[static_cast<unsigned>(stage) % stage_colours];
}

void use_colour_scheme(Qt::ColorScheme scheme) {
  if (scheme == Qt::ColorScheme::Unknown) scheme = QApplication::styleHints()->colorScheme();
  const Theme& colours = scheme == Qt::ColorScheme::Dark ? dark_theme : light_theme;
  qApp->setStyleSheet({});
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette_of(colours));
  qApp->setStyleSheet(card_styles(colours) + style_sheet_of(colours) + tone_styles(colours));
}

QColor blend(const QColor& from, const QColor& to, double share) {
  const auto mixed = [&](int a, int b) { return qRound(a + (b - a) * std::clamp(share, 0.0, 1.0)); };
  return {mixed(from.red(), to.red()), mixed(from.green(), to.green()), mixed(from.blue(), to.blue())};
}

QFont styled(QFont font, double scale, bool bold) {
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(bold);
  return font;
}

QString qt(std::string_view text) { return QString::fromStdString(printable_lines(text)); }

QString tip_text(const QString& text) {
  return text.isEmpty() ? text : "<qt>" + text.left(1500).toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QLabel* plain_label(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  return label;
}

void set_tone(QWidget& widget, Tone tone) {
  if (widget.property("tone") == tone_name(tone)) return;
  widget.setProperty("tone", tone_name(tone));
  if (widget.testAttribute(Qt::WA_WState_Polished)) widget.style()->polish(&widget);
}

QPushButton* button(const QString& text, const std::function<void()>& on_click) {
  auto* made = new QPushButton(text);
  made->setObjectName(text);
  QObject::connect(made, &QPushButton::clicked, on_click);
  return made;
}

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets, int margin) {
  auto* layout = new QBoxLayout(direction);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(8);
  for (QWidget* widget : widgets) widget == nullptr ? layout->addStretch() : layout->addWidget(widget);
  return layout;
}

}  // namespace joinscope::gui
