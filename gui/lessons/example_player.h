#pragma once

#include <cstddef>
#include <vector>

#include "gui/lessons/slides.h"

namespace joinscope::gui {

// Plays the small runs of a lesson, one after another. It can be paused, and stepped back and forth.
class ExamplePlayer : public QWidget {
 public:
  // It keeps a reference to the boards.
  explicit ExamplePlayer(const std::vector<app::Storyboard>& boards);

  // Pauses too. False if there is no step that way.
  bool step(int steps);

 protected:
  void showEvent(QShowEvent* /*event*/) override;
  void hideEvent(QHideEvent* /*event*/) override { set_playing(false); }
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Place {
    std::size_t board;
    std::size_t scene;
  };

  void go_to(int target);
  void show_position(double position);
  void set_playing(bool playing);
  void wait_for_reader();

  const std::vector<app::Storyboard>& boards_;
  std::vector<Place> places_;  // every step of every board
  int at_ = 0;
  bool playing_ = false;
  QVariantAnimation motion_{this};  // of a position among the places
  QTimer pause_;
  SlideView* view_ = new SlideView;
  QTabBar* cases_ = new QTabBar;
  QSlider* scrubber_ = new QSlider(Qt::Horizontal);
  QPushButton* play_ = button(Tr::tr("Pause"), [this] { set_playing(!playing_); });
  QPushButton* back_ = button("‹ " + Tr::tr("Step back"), [this] { step(-1); });
  QPushButton* forth_ = button(Tr::tr("Step forward") + " ›", [this] { step(1); });
};

}  // namespace joinscope::gui
