#include "gui/lessons/scene_layout.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <ranges>
#include <span>
#include <utility>

#include "gui/lessons/slide_type.h"

namespace joinscope::gui {
namespace {

constexpr double chip_pitch = SceneLayout::chip_height + 4;
constexpr double box_gap = 18;
constexpr double band_gap = 48;
constexpr double largest_scale = 1.75;

std::vector<double> column_widths(const app::Pile& pile) {
  constexpr double least = 30;
  std::vector<double> widths{0};
  const auto make_room = [&](std::size_t column, const std::string& text) {
    const double needed =
        text_width(qt(text).left(SceneLayout::most_letters), SceneLayout::chip_text, column == 0) + 14;
    widths[column] = std::max({widths[column], needed, column == 0 ? least + 4 : least});
  };
  for (const app::Chip& chip : pile.chips) {
    widths.resize(std::max(widths.size(), chip.cells.size() + 1));
    if (!chip.key.empty()) make_room(0, chip.key);
    for (std::size_t at = 0; at < chip.cells.size(); ++at) make_room(at + 1, chip.cells[at]);
  }
  return widths;
}

using Boxes = std::span<const app::TaskBox>;

// The ways to make a scene fit better than in one line of tall boxes.
struct Arrangement {
  std::size_t most_rows = SIZE_MAX;  // a longer pile goes on in further columns
  bool stacks_output = false;        // under the two inputs of a join
  std::size_t lines = 1;             // of a band that is alone
};

struct PlacedBand {
  std::vector<SceneLayout::PlacedBox> boxes;
  std::vector<SceneLayout::PlacedChip> chips;
  QSizeF size{0, 0};
};

std::size_t places_in(const app::Pile& pile) {
  return std::max<std::size_t>(pile.chips.size() + (pile.more > 0 ? 1 : 0), 1);
}

QRectF place_pile(const app::Pile& pile, int box, QPointF corner, std::size_t most_rows, PlacedBand& band) {
  constexpr double tag_width = 34;
  constexpr double gap = 10;
  const std::size_t columns = pile.more > 0 ? 1 : (places_in(pile) - 1) / most_rows + 1;
  const std::size_t rows = (places_in(pile) - 1) / columns + 1;
  const std::vector<double> widths = column_widths(pile);
  const bool has_tags = !pile.chips.empty() && !pile.chips.front().tag.empty();
  const double heading = text_width(pile_heading(pile), SceneLayout::heading_text) + 2;
  const double pitch = std::max(std::ranges::fold_left(widths, has_tags ? tag_width : 0, std::plus()) + gap,
                                (heading + gap) / static_cast<double>(columns));
  for (std::size_t at = 0; at < pile.chips.size(); ++at) {
    const auto [column, row] = std::div(static_cast<int>(at), static_cast<int>(rows));
    if (pile.chips[at].hidden) continue;
    const QPointF place = corner + QPointF(column * pitch, SceneLayout::heading_height + row * chip_pitch);
    band.chips.push_back({&pile.chips[at], {place, QSizeF(pitch - gap, SceneLayout::chip_height)}, box, widths});
  }
  return {corner, QSizeF(static_cast<double>(columns) * pitch - gap,
                         SceneLayout::heading_height + static_cast<double>(rows) * chip_pitch)};
}

// The outputs of all the boxes start at one height.
double top_of_outputs(Boxes boxes) {
  std::size_t rows = 0;
  for (const app::TaskBox& box : boxes) {
    for (const app::Pile& input : box.piles | std::views::take(2)) rows = std::max(rows, places_in(input));
  }
  return SceneLayout::title_height + SceneLayout::heading_height + static_cast<double>(rows) * chip_pitch + 6;
}

// With the band's top left at the origin.
PlacedBand place_band(Boxes boxes, const Arrangement& way, double pile_gap) {
  constexpr std::size_t tall_pile = 6;
  PlacedBand band;
  for (const app::TaskBox& box : boxes) {
    const double left = band.size.width() + (band.boxes.empty() ? 0 : box_gap);
    SceneLayout::PlacedBox& one = band.boxes.emplace_back(&box);
    double right = left + SceneLayout::padding + text_width(translated(box.title), SceneLayout::chip_text, true) +
                   (box.load.empty() ? 0 : text_width(translated(box.load), SceneLayout::heading_text) + 14);
    for (QPointF corner(left + SceneLayout::padding, SceneLayout::title_height); const app::Pile& pile : box.piles) {
      if (way.stacks_output && one.piles.size() == 2) corner = {left + SceneLayout::padding, top_of_outputs(boxes)};
      // A folded pile hides a task's load, and runs into its neighbour unless it has a frame.
      const bool folds_well = box.load.empty() && (box.piles.size() == 1 || pile.is_hash_table);
      const std::size_t most_rows = folds_well ? way.most_rows : std::max(way.most_rows, tall_pile);
      const QRectF area = one.piles.emplace_back(&pile, place_pile(pile, box.id, corner, most_rows, band)).area;
      corner.setX(area.right() + pile_gap);
      right = std::max(right, area.right());
      band.size.setHeight(std::max(band.size.height(), area.bottom() + SceneLayout::padding - 4));
    }
    band.size.setWidth(right + SceneLayout::padding);
    one.area = {left, 0, band.size.width() - left, 0};
  }
  for (SceneLayout::PlacedBox& one : band.boxes) one.area.setHeight(band.size.height());
  return band;
}

struct PlacedBands {
  std::vector<PlacedBand> bands;
  double gap = band_gap;
  double height = 0;
  double scale = largest_scale;
};

PlacedBands place_bands(const app::Scene& scene, QSizeF room, const Arrangement& way) {
  PlacedBands placed{.gap = scene.bands.size() > 1 ? band_gap : box_gap};
  for (Boxes rest : scene.bands) {
    // A task that is followed alone has room for lines between its piles.
    const double pile_gap = rest.size() == 1 && rest.front().tone == Tone::accent ? 64 : 14;
    for (std::size_t lines = std::min(way.lines, rest.size()); lines > 0; --lines) {
      const std::size_t count = (rest.size() - 1) / lines + 1;
      placed.height += placed.bands.empty() ? 0 : placed.gap;
      const QSizeF size = placed.bands.emplace_back(place_band(rest.first(count), way, pile_gap)).size;
      placed.height += size.height();
      placed.scale = std::min({placed.scale, room.width() / size.width(), room.height() / placed.height});
      rest = rest.subspan(count);
    }
  }
  return placed;
}

}  // namespace

SceneLayout::SceneLayout(const app::Scene& scene, const QRectF& area) {
  static const std::vector<Arrangement> of_one_band{{.stacks_output = true}, {.lines = 2}, {.lines = 3}};
  static const std::vector<Arrangement> of_two_bands{{6}, {5}, {4}, {3}};
  // The plain arrangement reads best, so another must gain much.
  PlacedBands best = place_bands(scene, area.size(), {});
  for (const Arrangement& way : scene.bands.size() > 1 ? of_two_bands : of_one_band) {
    if (best.scale >= 1.1 || !scene.comparisons.empty()) break;
    PlacedBands other = place_bands(scene, area.size(), way);
    const bool leaves_one_alone = other.bands.size() > scene.bands.size() && other.bands.back().boxes.size() == 1;
    if (other.scale > (leaves_one_alone ? 1.5 : 1.12) * best.scale) best = std::move(other);
  }
  scale = best.scale;
  double top = area.center().y() - scale * best.height / 2;
  for (PlacedBand& band : best.bands) {
    const QTransform place(scale, 0, 0, scale, area.center().x() - scale * band.size.width() / 2, top);
    for (PlacedBox& box : band.boxes) {
      for (PlacedPile& pile : box.piles) pile.area = place.mapRect(pile.area);
      box.area = place.mapRect(box.area);
      // A task may stand in two bands at once, as the sender and as the receiver.
      boxes[boxes.contains(box.box->id) ? -box.box->id : box.box->id] = box;
    }
    for (const PlacedChip& chip : band.chips)
      chips[chip.chip->id] = {chip.chip, place.mapRect(chip.area), chip.box, chip.columns};
    top += scale * (band.size.height() + best.gap);
  }
}

QString pile_heading(const app::Pile& pile) {
  return pile.is_hash_table ? Tr::tr("%1: hash table").arg(translated(pile.heading)) : translated(pile.heading);
}

}  // namespace joinscope::gui
