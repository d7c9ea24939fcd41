#include "gui/lessons/stills.h"

#include <algorithm>
#include <ranges>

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

// Only the band where the rows have arrived.
app::Scene outcome_of(const app::Scene& scene) {
  if (scene.bands.size() < 2) return scene;
  return {.bands = {scene.bands.back().front().load.empty() ? scene.bands.front() : scene.bands.back()}};
}

// Its rows were shuffled, but its still is of what happens to them afterwards.
bool shows_aftermath(const app::Storyboard& board) {
  const auto is_shuffle = [](const app::Scene& scene) {
    return scene.bands.size() > 1 && !scene.bands.back().front().load.empty();
  };
  return board.scenes[board.still].bands.size() == 1 &&
         std::ranges::any_of(board.scenes | std::views::take(board.still), is_shuffle);
}

}  // namespace

void paint_stills(QPainter& painter, const QRectF& area, const std::vector<app::Storyboard>& boards) {
  if (boards.empty()) return;
  constexpr double gap = 20;
  constexpr double easily_read = 0.75;
  constexpr double still_read = 0.58;
  const double pitch = (area.width() + gap) / static_cast<double>(boards.size());
  QRectF panel(area.topLeft(), QSizeF(pitch - gap, area.height()));
  const auto inside = [&] { return panel.adjusted(12, 36, -12, -10); };
  auto stills = mapped(boards, [](const app::Storyboard& board) { return board.scenes[board.still]; });
  const auto scale_of = [&](const app::Scene& still) { return SceneLayout(still, inside()).scale; };
  const auto least_scale = [&] { return std::ranges::min(stills | std::views::transform(scale_of)); };
  // Beside another run's shuffle, such a run would seem to have had none.
  if (std::ranges::any_of(boards, shows_aftermath)) stills = mapped(stills, outcome_of);
  if (least_scale() < easily_read) {
    const auto outcomes = mapped(mapped(stills, outcome_of), with_keys_only);
    stills = mapped(stills, with_keys_only);
    if (least_scale() < still_read) stills = outcomes;
  }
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
