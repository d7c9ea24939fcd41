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
    QTabBar::tab { padding: 7px 13px; color: %1; border-bottom: 3px solid transparent }
    QTabBar::tab:selected { color: %5; border-color: %6 }
    QTabBar::tab:focus:selected { background: %7 }
    QScrollArea[role=side] { min-width: 15.5em; max-width: 15.5em }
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

void use_colour_scheme(Qt::ColorScheme scheme) {
  if (scheme == Qt::ColorScheme::Unknown) scheme = QApplication::styleHints()->colorScheme();
  const Theme& colours = scheme == Qt::ColorScheme::Dark ? dark_theme : light_theme;
  qApp->setStyleSheet({});
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette_of(colours));
  qApp->setStyleSheet(style_sheet_of(colours));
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
