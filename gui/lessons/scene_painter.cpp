#include "gui/lessons/scene_painter.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <vector>

#include "gui/kit/canvas.h"
#include "gui/lessons/scene_layout.h"
#include "gui/lessons/slide_type.h"

namespace joinscope::gui {
namespace {

constexpr double least_legible_scale = 0.42;
constexpr double faded_opacity = 0.52;

QRectF between(const QRectF& from, const QRectF& to, double share) {
  return {from.topLeft() + (to.topLeft() - from.topLeft()) * share, from.size() + (to.size() - from.size()) * share};
}

// Runs from 0 to 1 while `progress` runs from `start` to `end`.
double phase(double progress, double start, double end) {
  return QEasingCurve(QEasingCurve::InOutCubic)
      .valueForProgress(std::clamp((progress - start) / (end - start), 0.0, 1.0));
}

QColor key_colour(const app::Chip& chip) {
  return chip.key.empty() || chip.colour == app::Chip::null_colour ? QColor(0xAAB3BF) : stage_colour(chip.colour);
}

double opacity_of(const app::Chip& chip) { return chip.faded ? faded_opacity : 1; }

void paint_chip(QPainter& painter, const SceneLayout::PlacedChip& placed, const QRectF& area, double opacity) {
  const app::Chip& chip = *placed.chip;
  const double scale = area.height() / SceneLayout::chip_height;
  const double text = SceneLayout::chip_text * scale;
  const QColor colour = key_colour(chip);
  const bool is_legible = scale > least_legible_scale;
  painter.setOpacity(opacity);
  draw_box(painter, area, is_legible ? blend(theme().page, colour, chip.key.empty() ? 0.42 : 0.24) : colour, Qt::NoPen,
           5 * scale);
  if (!is_legible) return;
  const bool is_only_key = chip.cells.empty() && chip.tag.empty();
  QRectF cell(area.topLeft(), QSizeF(is_only_key ? area.width() : placed.columns[0] * scale, area.height()));
  if (!chip.key.empty()) draw_box(painter, cell, colour, Qt::NoPen, 5 * scale);
  write_line(painter, cell, qt(chip.key).left(SceneLayout::most_letters),
             {text, chip.faded ? theme().ink : QColor(0x12171F), true, Qt::AlignHCenter});
  for (std::size_t at = 0; at < chip.cells.size(); ++at) {
    cell = {cell.topRight(), QSizeF(placed.columns[at + 1] * scale, area.height())};
    // A chip that glides may not have its full width yet.
    if (cell.right() > area.right() + 1) break;
    if (at > 0) draw_line(painter, cell.topLeft(), cell.bottomLeft(), QPen(theme().panel, 1.5 * scale));
    write_line(painter, cell.adjusted(7 * scale, 0, 0, 0), qt(chip.cells[at]).left(SceneLayout::most_letters), {text});
  }
  if (!chip.tag.empty())
    write_line(painter, area.adjusted(0, 0, -6 * scale, 0), "→" + qt(chip.tag),
               {text, theme().ink, true, Qt::AlignRight});
  if (chip.marked) draw_box(painter, area, Qt::transparent, QPen(theme().ink, 2 * scale), 5 * scale);
}

void paint_frame(QPainter& painter, const app::TaskBox& box, const QRectF& area, double scale) {
  const bool is_plain = box.tone == Tone::plain;
  draw_box(painter, area, is_plain ? theme().panel : blend(theme().page, theme().of(box.tone), 0.07),
           is_plain ? QPen(theme().line, std::max(scale, 0.6)) : QPen(theme().of(box.tone), 2 * std::max(scale, 0.5)),
           9 * scale);
}

// The words of a box, whose frame now stands at `area`.
void paint_labels(QPainter& painter, const SceneLayout::PlacedBox& placed, const QRectF& area, double scale) {
  if (scale <= least_legible_scale) return;
  const app::TaskBox& box = *placed.box;
  const double padding = SceneLayout::padding * scale;
  const double small = SceneLayout::heading_text * scale;
  const QRectF title(area.left() + padding, area.top() + 3 * scale, area.width() - 2 * padding + 1,
                     SceneLayout::title_height * scale);
  write_line(painter, title, translated(box.title), {SceneLayout::chip_text * scale, theme().of(box.tone), true});
  write_line(painter, title, translated(box.load),
             {small, box.tone == Tone::bad ? theme().bad : theme().faint, false, Qt::AlignRight});
  for (const auto& [pile, place] : placed.piles) {
    const QRectF column = place.translated(area.topLeft() - placed.area.topLeft());
    const QSizeF line(column.width(), SceneLayout::heading_height * scale);
    if (pile->is_hash_table) {
      draw_box(painter, column.adjusted(-5 * scale, 0, 5 * scale, scale), Qt::transparent,
               QPen(theme().accent, 1.2 * scale, Qt::DashLine), 6 * scale);
    }
    write_line(painter, {column.topLeft(), line}, pile_heading(*pile),
               {small, pile->is_hash_table ? theme().accent : theme().faint});
    if (pile->more > 0) {
      write_line(painter, {column.bottomLeft() - QPointF(0, line.height() + 4 * scale), line},
                 Tr::tr("%1 more").arg(count_label(pile->more)), {small, theme().faint});
    }
  }
}

void paint_boxes(QPainter& painter, const SceneLayout& from, const SceneLayout& to, double progress) {
  const double moved = phase(progress, 0, 0.6);
  painter.setOpacity(1 - phase(progress, 0, 0.4));
  for (const auto& [id, old] : from.boxes) {
    if (to.boxes.contains(id) || progress >= 1) continue;
    paint_frame(painter, *old.box, old.area, from.scale);
    paint_labels(painter, old, old.area, from.scale);
  }
  for (const auto& [id, now] : to.boxes) {
    const auto old = from.boxes.find(id);
    const bool is_new = old == from.boxes.end();
    const QRectF area = is_new ? now.area : between(old->second.area, now.area, moved);
    painter.setOpacity(is_new ? phase(progress, 0.15, 0.6) : 1);
    paint_frame(painter, *now.box, area, to.scale);
    if (is_new || old->second.area != now.area) painter.setOpacity(phase(progress, 0.45, 0.7));
    paint_labels(painter, now, area, to.scale);
  }
}

void paint_curve(QPainter& painter, QPointF from, QPointF to, Qt::Orientation way, const QPen& pen) {
  const QPointF half = way == Qt::Vertical ? QPointF(0, (to.y() - from.y()) / 2) : QPointF((to.x() - from.x()) / 2, 0);
  QPainterPath path(from);
  path.cubicTo(from + half, to - half, to);
  painter.strokePath(path, pen);
}

// A line for each key that travels from one band to the other, so that a still shows the way too.
void paint_routes(QPainter& painter, const SceneLayout& layout) {
  std::set<std::tuple<int, int, QRgb>> drawn;
  for (const auto& [id, placed] : layout.chips) {
    for (const int source : placed.chip->sources) {
      if (!layout.chips.contains(source)) continue;
      const QColor colour = key_colour(*placed.chip);
      const int sender = layout.chips.at(source).box;
      const QRectF from = layout.boxes.at(sender).area;
      const QRectF to = layout.boxes.at(placed.box).area;
      if (from.top() == to.top() || !drawn.emplace(sender, placed.box, colour.rgb()).second) continue;
      const double aside = (std::max(placed.chip->colour, 0) % stage_colours - 3) * 5 * layout.scale;
      const bool descends = from.top() < to.top();
      paint_curve(painter, {from.center().x() + aside, descends ? from.bottom() : from.top()},
                  {to.center().x() + aside, descends ? to.top() : to.bottom()}, Qt::Vertical,
                  QPen(colour, std::max(1.8 * layout.scale, 0.8)));
    }
  }
}

void paint_comparisons(QPainter& painter, const app::Scene& scene, const SceneLayout& layout) {
  for (const auto& [from, to, matches] : scene.comparisons) {
    if (!layout.chips.contains(from) || !layout.chips.contains(to)) continue;
    const QRectF& left = layout.chips.at(from).area;
    const QRectF& right = layout.chips.at(to).area;
    paint_curve(painter, {left.right(), left.center().y()}, {right.left(), right.center().y()}, Qt::Horizontal,
                matches ? QPen(theme().good, 3 * layout.scale) : QPen(theme().bad, 1.3 * layout.scale, Qt::DashLine));
  }
}

void paint_chips(QPainter& painter, const SceneLayout& from, const SceneLayout& to, double progress) {
  std::set<int> leaving;
  std::vector<const SceneLayout::PlacedChip*> flying;
  for (const auto& [id, now] : to.chips) {
    const auto is_there = [&](int source) { return from.chips.contains(source); };
    if (const auto old = from.chips.find(id); old != from.chips.end()) {
      const double moved = phase(progress, 0, 0.6);
      paint_chip(painter, moved < 0.5 ? old->second : now, between(old->second.area, now.area, moved),
                 std::lerp(opacity_of(*old->second.chip), opacity_of(*now.chip), moved));
    } else if (std::ranges::any_of(now.chip->sources, is_there)) {
      flying.push_back(&now);
    } else {
      paint_chip(painter, now, now.area, phase(progress, 0.3, 0.8) * opacity_of(*now.chip));
    }
  }
  // One after another, so that the eye can follow a row.
  for (double turn = 0; const SceneLayout::PlacedChip* now : flying) {
    const double start = 0.2 + 0.35 * turn++ / static_cast<double>(flying.size());
    const double flown = phase(progress, start, start + 0.45);
    for (const int source : now->chip->sources) {
      const auto old = from.chips.find(source);
      if (old == from.chips.end() || flown > 0.9) continue;
      const auto stays = to.chips.find(source);
      const QRectF origin = stays == to.chips.end()
                                ? old->second.area
                                : between(old->second.area, stays->second.area, phase(progress, 0, 0.6));
      leaving.insert(source);
      if (flown > 0 || stays == to.chips.end())
        paint_chip(painter, flown > 0.3 && now->chip->sources.size() == 1 ? *now : old->second,
                   between(origin, now->area, flown), 1);
    }
    if (flown > 0.9) paint_chip(painter, *now, now->area, 1);
  }
  for (const auto& [id, old] : from.chips) {
    if (!to.chips.contains(id) && !leaving.contains(id) && progress < 0.4)
      paint_chip(painter, old, old.area, (1 - phase(progress, 0, 0.4)) * opacity_of(*old.chip));
  }
}

}  // namespace

void paint_scene(QPainter& painter, const QRectF& area, const app::Scene& scene, const app::Scene* before,
                 double progress) {
  const SceneLayout from = before != nullptr && progress < 1 ? SceneLayout(*before, area) : SceneLayout();
  const SceneLayout to(scene, area);
  painter.save();
  paint_boxes(painter, from, to, progress);
  const bool has_moved = std::ranges::any_of(to.boxes, [&](const auto& box) {
    return !from.boxes.contains(box.first) || from.boxes.at(box.first).area != box.second.area;
  });
  painter.setOpacity(has_moved ? phase(progress, 0.55, 0.9) : 1);
  paint_routes(painter, to);
  painter.setOpacity(has_moved ? phase(progress, 0.6, 0.9) : phase(progress, 0, 0.3));
  paint_comparisons(painter, scene, to);
  paint_chips(painter, from, to, progress);
  painter.restore();
}

}  // namespace joinscope::gui
