#include "gui/lessons/stills.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "gui/kit/canvas.h"
#include "gui/lessons/scene_layout.h"
#include "gui/lessons/scene_painter.h"
#include "gui/lessons/slide_type.h"
#include "model/base/mapped.h"

namespace joinscope::gui {
namespace {

app::Scene with_keys_only(app::Scene scene) {
  for (app::TaskBox& box : scene.bands | std::views::join) {
    box.load = {};
    for (app::Pile& pile : box.piles) {
      for (app::Chip& chip : pile.chips) {
        // The heading of a hash table takes that room in any case.
        if (!chip.key.empty() && !pile.is_hash_table) chip.cells.clear();
        chip.tag.clear();
      }
    }
  }
  return scene;
}

bool has_loads(const app::Band& band) { return !band.front().load.empty(); }

// Only the tasks where the rows have arrived. After a shuffle, the next step has them in order.
app::Scene outcome_of(const app::Storyboard& board) {
  const app::Scene& still = board.scenes[board.still];
  if (still.bands.size() < 2) return still;
  if (!has_loads(still.bands.back())) return {.bands = {still.bands.front()}};
  const app::Scene& next = board.scenes[board.still + 1];
  return next.bands.size() == 1 && has_loads(next.bands.front()) ? next : app::Scene{.bands = {still.bands.back()}};
}

// Its rows were shuffled, but its still is of what happens to them afterwards.
bool shows_aftermath(const app::Storyboard& board) {
  const auto is_shuffle = [](const app::Scene& scene) {
    return scene.bands.size() > 1 && has_loads(scene.bands.back());
  };
  return board.scenes[board.still].bands.size() == 1 &&
         std::ranges::any_of(board.scenes | std::views::take(board.still), is_shuffle);
}

}  // namespace

void paint_stills(QPainter& painter, const QRectF& area, const std::vector<app::Storyboard>& boards) {
  if (boards.empty()) return;
  constexpr double gap = 20;
  constexpr double easily_read = 0.85;
  constexpr double still_read = 0.58;
  const double pitch = (area.width() + gap) / static_cast<double>(boards.size());
  QRectF panel(area.topLeft(), QSizeF(pitch - gap, area.height()));
  const auto inside = [&] { return panel.adjusted(12, 36, -12, -10); };
  auto stills = mapped(boards, [](const app::Storyboard& board) { return board.scenes[board.still]; });
  const auto scale_of = [&](const app::Scene& still) { return SceneLayout(still, inside()).scale; };
  const auto least_scale = [&] { return std::ranges::min(stills | std::views::transform(scale_of)); };
  // Beside another run's shuffle, such a run would seem to have had none.
  if (std::ranges::any_of(boards, shows_aftermath)) stills = mapped(boards, outcome_of);
  if (const double whole = least_scale(); whole < easily_read) {
    const std::vector<app::Scene> detailed = std::exchange(stills, mapped(stills, with_keys_only));
    if (least_scale() < 1.08 * whole) stills = detailed;
  }
  if (least_scale() < still_read) stills = mapped(mapped(boards, outcome_of), with_keys_only);
  const double most_scale = 1.15 * least_scale();
  for (const auto& [board, still] : std::views::zip(boards, stills)) {
    draw_box(painter, panel, Qt::transparent, theme().line, 10);
    write_line(painter, top_of(panel, 38).adjusted(14, 0, -14, 0), qt(board.name), {18, theme().ink, true});
    // Rows of about one size can be compared across the panels.
    const double shrink = std::min(most_scale / scale_of(still), 1.0);
    painter.save();
    painter.translate(inside().center() * (1 - shrink));
    painter.scale(shrink, shrink);
    paint_scene(painter, inside(), still);
    painter.restore();
    panel.translate(pitch, 0);
  }
}

}  // namespace joinscope::gui
