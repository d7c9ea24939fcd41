#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "app/lesson/lesson.h"
#include "gui/kit/session.h"

namespace joinscope::gui {

// Guess, watch the rows move, play with a slider, and take away the answer. It leaves the workbench's session alone.
class LessonPlayer : public QWidget {
 public:
  LessonPlayer();
  ~LessonPlayer() override;

  void open(const std::filesystem::path& path, const std::function<void()>& on_ready);

  std::function<void()> on_finished;
  std::function<void(const app::Draft&)> on_explore;
  std::function<void(const Diagnostic&)> on_failure;

 private:
  void show_lesson(const app::PreparedLesson& lesson);
  void add_step(const QString& name, QWidget* page);
  void go(int steps);
  QWidget* question_page(const app::PosedQuestion& question);
  QWidget* watch_page(const std::vector<app::WatchedCase>& watch);
  QWidget* slider_page(const app::PreparedLesson& lesson);

  QLabel* title_ = plain_label();
  QLabel* place_ = plain_label("", "faint");
  QStackedWidget* steps_ = new QStackedWidget;
  QPushButton* back_ = button("Back", [this] { go(-1); });
  QPushButton* next_ = button("Next", [this] { go(1); });
  int guesses_ = 0;
  int right_guesses_ = 0;
  std::unique_ptr<Session> session_;
  Background work_{this};
};

}  // namespace joinscope::gui
