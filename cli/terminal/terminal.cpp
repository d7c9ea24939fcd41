#include "cli/terminal/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "model/report/plain_text.h"

namespace joinscope::cli {
namespace {

// A signal handler can reach nothing but a global.
std::atomic<bool> interrupted = false;

void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

TextStyle style_of(int stream) {
  winsize window{};
  if (ioctl(stream, TIOCGWINSZ, &window) != 0) return {};
  const char* no_colour = std::getenv("NO_COLOR");
  return {.width = window.ws_col == 0 ? TextStyle{}.width : std::min<std::size_t>(window.ws_col, 160),
          .colour = no_colour == nullptr || *no_colour == '\0'};
}

}  // namespace

void print_page(const Page& page) { print_text(page_text(page, style_of(STDOUT_FILENO))); }

void print_text(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    raise("cannot write to standard output", "check that the disk has room");
  }
}

void print_warning(std::string_view text) { fmt::println(stderr, "{}", printable_lines(text)); }

struct Progress::Bar {
  std::stop_source stop;
  std::mutex mutex;
  std::string activity;
  double fraction = 0;
  std::jthread watcher;

  // Work that ends before the first tick never shows a bar.
  void watch(const std::stop_token& done) {
    const bool visible = isatty(STDERR_FILENO) != 0;
    bool drawn = false;
    std::condition_variable_any tick;
    std::unique_lock lock(mutex);
    while (!tick.wait_for(lock, done, std::chrono::milliseconds(100), [&] { return done.stop_requested(); })) {
      if (interrupted) stop.request_stop();
      if (!visible || activity.empty()) continue;
      constexpr int width = 24;
      const int filled = static_cast<int>(fraction * width);
      fmt::print(stderr, "\r\x1b[K{:█<{}}{:░<{}} {:3.0f}% {}", "", filled, "", width - filled, 100 * fraction,
                 cut_to_width(printable(activity), 45));
      drawn = true;
    }
    if (drawn) fmt::print(stderr, "\r\x1b[K");
  }
};

Progress::Progress() : bar_(std::make_unique<Bar>()) {
  job_.stop = bar_->stop.get_token();
  job_.progress = [bar = bar_.get()](std::string_view activity, double fraction) {
    const std::scoped_lock lock(bar->mutex);
    bar->activity = activity;
    bar->fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  };
  bar_->watcher = std::jthread([bar = bar_.get()](const std::stop_token& done) { bar->watch(done); });
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

Progress::~Progress() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

}  // namespace joinscope::cli
