#include "gui/views/task_raster.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "gui/kit/theme.h"

namespace joinscope::gui {
namespace {

struct TaskColours {
  std::array<QRgb, 4> phases{};
  // Two shades each, so that tasks too close for a gap between them can still be told apart.
  std::array<std::array<QRgb, 2>, stage_colours> stages{};
  QRgb failed = 0;
  QRgb killed = 0;

  explicit TaskColours(double fade) {
    const auto faded = [&](const QColor& colour) { return blend(colour, theme().page, fade).rgb(); };
    phases = {faded(theme().read), faded(theme().compute), faded(theme().spill), faded(theme().write)};
    for (int stage = 0; stage < stage_colours; ++stage)
      stages[stage] = {faded(stage_colour(stage)), faded(stage_colour(stage).darker(118))};
    failed = faded(theme().alarm);
    killed = faded(theme().faint);
  }
};

struct LanePainter {
  const Timeline& timeline;
  Range span;
  TaskColouring colouring;
  std::optional<int> stage;
  std::array<TaskColours, 2> colours{TaskColours(0), TaskColours(0.72)};

  // One row of pixels for one lane. It visits at most one task a pixel.
  void paint(const TaskLanes::Lane& lane, std::span<QRgb> row) const {
    const int width = static_cast<int>(row.size());
    const double scale = width / (span.high - span.low);
    const double seconds_per_pixel = 1 / scale;
    const auto pixel = [&](double time) {
      return static_cast<int>(std::clamp((time - span.low) * scale, 0.0, 1.0 * width));
    };
    int x = 0;
    for (auto piece = TaskLanes::seek(lane.begin(), lane.end(), span.low);
         piece != lane.end() && piece->start < span.high && x < width;
         piece = TaskLanes::seek(piece + 1, lane.end(), span.low + x * seconds_per_pixel)) {
      const TaskColours& colour = colours[stage && piece->stage != *stage ? 1 : 0];
      x = std::max(x, pixel(piece->start));
      const int next = std::min(std::max(pixel(piece->end), x + 1), width);
      const std::span pixels = row.subspan(x, next - x > 5 ? next - x - 1 : next - x);
      if (piece->ended != AttemptEnd::succeeded) {
        std::ranges::fill(pixels, piece->ended == AttemptEnd::failed ? colour.failed : colour.killed);
      } else if (colouring == TaskColouring::by_stage) {
        std::ranges::fill(
            pixels, colour.stages[static_cast<unsigned>(piece->stage) % stage_colours][(piece - lane.begin()) % 2]);
      } else {
        const TaskSpan& task = timeline.tasks[piece->task];
        const std::array seconds{task.read, task.compute, task.spill, task.write};
        std::ranges::fill(pixels, colour.phases[std::ranges::max_element(seconds) - seconds.begin()]);
        const int end = x + static_cast<int>(pixels.size());
        double time = task.start;
        for (std::size_t phase = 0; phase < seconds.size() && pixels.size() >= 3; ++phase) {
          const int until = std::clamp(pixel(time += seconds[phase]), x, end);
          std::fill(row.begin() + std::exchange(x, until), row.begin() + until, colour.phases[phase]);
        }
      }
      x = next;
    }
  }
};

}  // namespace

void draw_tasks(QImage& image, std::span<const TaskLanes::Lane> lanes, const Timeline& timeline, Range span,
                TaskColouring colouring, std::optional<int> stage) {
  const QSize size = image.size();
  if (lanes.empty()) image.fill(Qt::transparent);
  const LanePainter painter{timeline, span, colouring, stage};
  const int count = static_cast<int>(lanes.size());
  // QImage::scanLine changes the image's own state, so the threads must not call it.
  const auto scan_line = [bits = image.bits(), stride = image.bytesPerLine()](int y) { return bits + y * stride; };
  tbb::parallel_for(0, count, [&](int lane) {
    const int top = lane * size.height() / count;
    const int next = (lane + 1) * size.height() / count;
    const int bottom = next - (size.height() / count >= 4 ? 1 : 0);
    const std::span row(reinterpret_cast<QRgb*>(scan_line(top)), static_cast<std::size_t>(size.width()));
    std::ranges::fill(row, 0);
    painter.paint(lanes[lane], row);
    for (int y = top + 1; y < bottom; ++y) std::memcpy(scan_line(y), row.data(), row.size_bytes());
    if (bottom < next) std::memset(scan_line(bottom), 0, row.size_bytes());
  });
}

}  // namespace joinscope::gui
