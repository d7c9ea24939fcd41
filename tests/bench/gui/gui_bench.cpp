#include <fmt/format.h>

#include <cmath>

#include "app/lesson/lesson.h"
#include "gui/shell/controls.h"
#include "gui/shell/window.h"
#include "gui/views/timeline_canvas.h"
#include "gui/views/views.h"
#include "tests/bench/bench.h"

namespace joinscope::bench {
namespace {

struct Offscreen {
  // The offscreen platform complains of each window's size hints.
  bool ready = qputenv("QT_QPA_PLATFORM", "offscreen") && qputenv("QT_LOGGING_RULES", "default.warning=false");
  int count = 1;
  std::array<char*, 2> words{const_cast<char*>("bench"), nullptr};
  QApplication application{count, words.data()};
};

void await(gui::Session& session) {
  while (session.background().busy()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  or_raise(session.fault() ? Expected<void>(std::unexpected(*session.fault())) : Expected<void>());
}

// From the slider's move to the end of the repaint, at the slowest stop: for the answer, and for the fixes that follow
// it.
std::pair<double, double> slowest_redraw(const app::PreparedLesson& lesson) {
  gui::Session session(nullptr);
  constexpr auto views = gui::all_views();
  QWidget page;
  page.setLayout(
      gui::box(QBoxLayout::TopToBottom, {new gui::KnobControl(session, lesson.knob), gui::make_verdict_bar(session),
                                         std::ranges::find(views, lesson.view, &gui::ViewKind::name)->make(session)}));
  page.resize(1280, 800);
  page.show();
  session.open(lesson.knob_draft);
  await(session);
  QSlider& slider = *page.findChild<QSlider*>();
  const int stops = slider.maximum() + 1;
  std::vector<double> answers(stops, 1e9);
  std::vector<double> fixes(stops, 1e9);
  for (int move = 1; move <= 3 * stops; ++move) {
    const double answer = best_seconds(1, [&] {
      slider.setValue(move % stops);
      while (session.stale() && !session.fault()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
      page.repaint();
    });
    const double fix = best_seconds(1, [&] {
      await(session);
      page.repaint();
    });
    answers[move % stops] = std::min(answers[move % stops], answer);
    fixes[move % stops] = std::min(fixes[move % stops], answer + fix);
  }
  return {std::ranges::max(answers), std::ranges::max(fixes)};
}

void slider_redraws() {
  const Offscreen screen;
  gui::use_colour_scheme(Qt::ColorScheme::Light);
  double slowest_fixes = 0;
  for (const QFileInfo& file : QDir("scenarios/lessons").entryInfoList({"*.json"})) {
    const app::PreparedLesson lesson = or_raise(app::prepare_lesson(file.filesystemFilePath()));
    if (lesson.knob.stops.empty()) continue;
    const auto [answer, fixes] = slowest_redraw(lesson);
    at_most(file.baseName().toStdString(), 1000 * answer, 50, "ms");
    slowest_fixes = std::max(slowest_fixes, fixes);
  }
  figure("until the slowest lesson has its fixes too", 1000 * slowest_fixes, "ms");
}

// Ten stages of uneven tasks on 1,000 executors of 4 slots.
std::shared_ptr<const RunReport> million_tasks() {
  constexpr int slots = 4000;
  Timeline timeline{.executors = std::vector(slots / 4, ExecutorSpan{"1", "host", 4})};
  std::vector<double> free_at(slots);
  for (int at = 0; at < 1'000'000; ++at) {
    const int slot = at % slots;
    const auto compute = static_cast<float>(1 + std::fmod(at * 0.618034, 3));
    timeline.tasks.push_back(
        {free_at[slot], 0.3F, compute, 0, 0.2F, at / 100'000, at, slot / 4, static_cast<std::int16_t>(slot % 4)});
    timeline.seconds = std::max(timeline.seconds, free_at[slot] += timeline.tasks.back().seconds());
  }
  return std::make_shared<const RunReport>(
      RunReport{.timeline = std::make_shared<const Timeline>(std::move(timeline))});
}

void timeline_frames() {
  const Offscreen screen;
  const auto report = million_tasks();
  gui::TimelineCanvas canvas;
  canvas.show();
  figure("indexing the tasks", 1000 * best_seconds(1, [&] { canvas.show_runs({{"", report}}, {}); }), "ms");
  for (const QSize size : {QSize(1280, 800), QSize(2560, 1440)}) {
    canvas.resize(size);
    QApplication::processEvents();
    double slowest = 0;
    for (int frame = 0; frame < 30; ++frame) {
      const double length = report->timeline->seconds / std::pow(1.25, frame);
      const double from = (report->timeline->seconds - length) * frame / 30;
      canvas.show_span({from, from + length});
      slowest = std::max(slowest, best_seconds(3, [&] { canvas.repaint(); }));
    }
    at_least(fmt::format("slowest frame at {} x {}", size.width(), size.height()), 1 / slowest, 60, "frames/s");
  }
}

// Each action is timed once, from the user's move to the end of the repaint, since a second time would find it done.
void time_actions(const std::filesystem::path& input) {
  gui::Window window("scenarios");
  window.show();
  const auto seconds_of = [&](const std::function<void()>& act) {
    return best_seconds(1, [&] {
      act();
      await(window.session());
      window.repaint();
    });
  };
  const auto seconds_to_show = [&](const char* view) {
    return seconds_of([&] { window.findChild<QAction*>(view)->trigger(); });
  };
  figure("open", 1000 * seconds_of([&] { window.open({input}); }), "ms");
  figure("what-if", 1000 * seconds_of([&] { window.session().change("spark.sql.shuffle.partitions", "500"); }), "ms");
  seconds_of([&] { window.session().undo(); });
  double slowest = 0;
  for (const char* view : {"Plan", "Timeline", "Partitions", "Memory", "Editor", "Answer"})
    slowest = std::max(slowest, seconds_to_show(view));
  figure("slowest view", 1000 * slowest, "ms");
}

void window_actions() {
  const Offscreen screen;
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  const std::vector inputs = given_inputs();
  time_actions(inputs.empty() ? "scenarios/five-joins.json" : inputs.front());
}

const Benchmark window_benchmark("window", "Opening an input, a what-if on it, and showing each view", window_actions);
const Benchmark slider_benchmark("slider", "A lesson's slider, from its move to the repaint", slider_redraws);
const Benchmark timeline_benchmark("timeline", "Panning and zooming a million tasks", timeline_frames);

}  // namespace
}  // namespace joinscope::bench
