#pragma once

#include <vector>

#include "gui/kit/theme.h"

// The parts that pages are made of. They take their colours from the style sheet, so they follow the theme.
namespace joinscope::gui {

// Wraps, and can be selected and copied.
QLabel* text_label(const QString& text, Tone tone = Tone::plain, const char* role = "");
QLabel* badge(const QString& text, Tone tone);
QPushButton* primary_button(const QString& text, const std::function<void()>& on_click);

// Code to read and copy. Of a long one it shows the start, until the user asks for the rest.
class Snippet : public QWidget {
 public:
  explicit Snippet(const QString& code);
  void show_code(const QString& code);

 private:
  QString code_;
  bool is_open_ = false;
  QLabel* label_ = text_label("", Tone::plain, "snippet");
  QPushButton* more_ = button("", [this] {
    is_open_ = !is_open_;
    show_code(code_);
  });
};

// A framed column. A tone gives it a coloured edge.
class CardFrame : public QFrame {
 public:
  explicit CardFrame(const QString& title = {}, Tone tone = Tone::plain);

  void add(QWidget* widget) { column_->addWidget(widget); }
  void add(QLayout* row) { column_->addLayout(row); }
  // A short label with text beside it. The texts of neighbouring calls line up.
  void add_fact(const QString& label, const QString& text, Tone tone = Tone::faint);
  void add(const PageBlock& block);
  QBoxLayout& column() { return *column_; }

 private:
  QBoxLayout* column_ = box(QBoxLayout::TopToBottom, {}, 12);
  QGridLayout* facts_ = nullptr;
};

CardFrame* section_card(const Section& section);
// Null if there are none.
QWidget* remarks_card(const QString& title, const std::vector<std::string>& remarks, Tone tone);

// One figure, large, under its name.
struct Tile {
  QString name;
  QString value;  // a tile with none is left out
  QString note;
  Tone tone = Tone::plain;
};

QWidget* tile_row(const std::vector<Tile>& tiles);

}  // namespace joinscope::gui
