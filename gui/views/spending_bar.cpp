#include "gui/views/spending_bar.h"

#include <algorithm>
#include <ranges>

namespace joinscope::gui {
namespace {

using On = app::Spent::On;

constexpr std::int64_t lumped = -1;

QString spender_name(const app::Spent& part, const QString& nothing) {
  switch (part.on) {
    case On::query: return Tr::tr("Query %1").arg(part.id);
    case On::stage: return stage_number(static_cast<int>(part.id));
    case On::other_stages: return part.id == lumped ? Tr::tr("Other work") : Tr::tr("Outside queries");
    case On::driver:
      return part.id == lumped ? Tr::tr("Driver: other work")
                               : Tr::tr("Driver: %1").arg(driver_work_name(static_cast<DriverWork>(part.id)));
    case On::wasted_tasks: return Tr::tr("Failed or killed tasks");
    case On::nothing: break;
  }
  return nothing;
}

// Parts too small to see become one for the stages and one for the driver.
std::vector<app::Spent> without_slivers(const std::vector<app::Spent>& parts, double whole) {
  constexpr std::size_t most_of_work = 8;
  std::vector<app::Spent> kept;
  for (app::Spent part : parts) {
    const bool is_work = part.on <= On::other_stages;
    if (part.on <= On::driver && (part.amount < 0.02 * whole || (is_work && kept.size() >= most_of_work)))
      part = {is_work ? On::other_stages : On::driver, lumped, part.amount};
    if (!kept.empty() && kept.back().on == part.on && kept.back().id == part.id)
      kept.back().amount += part.amount;
    else
      kept.push_back(part);
  }
  return kept;
}

}  // namespace

SpendingBar::SpendingBar(Session& session, const QString& title) : session_(session) {
  setAccessibleName(title);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

QSize SpendingBar::sizeHint() const { return {0, qRound(5.1 * line_height())}; }

void SpendingBar::show_parts(const std::vector<app::Spent>& parts, const QString& nothing,
                             const std::function<QString(double)>& amount_text) {
  whole_ = 0;
  for (const app::Spent& part : parts) whole_ += part.amount;
  slices_.clear();
  for (const app::Spent& part : without_slivers(parts, whole_)) {
    const QString name = spender_name(part, nothing);
    slices_.push_back(
        {part, name, Tr::tr("%1: %2 (%3)").arg(name, amount_text(part.amount), share_label(part.amount / whole_))});
  }
  setVisible(!slices_.empty());
  update();
}

QColor SpendingBar::colour_of(const app::Spent& part) const {
  if (part.on == On::query || part.on == On::stage) return stage_colour(static_cast<int>(part.id));
  if (part.on == On::wasted_tasks) return theme().alarm;
  if (part.on == On::nothing) return blend(theme().page, theme().line, 0.55);
  if (part.on == On::other_stages) return blend(theme().page, theme().accent, part.id == lumped ? 0.3 : 0.45);
  const auto first = std::ranges::find(slices_, On::driver, [](const Slice& slice) { return slice.part.on; });
  const auto self = std::ranges::find(first, slices_.end(), part.id, [](const Slice& slice) { return slice.part.id; });
  return blend(theme().page, theme().faint, std::max(0.85 - 0.17 * static_cast<double>(self - first), 0.35));
}

void SpendingBar::choose(const app::Spent& part) {
  if (part.on == On::query) session_.show_query(part.id);
  if (part.on == On::stage) session_.select({static_cast<int>(part.id)});
}

void SpendingBar::paint(QPainter& painter) {
  const double line = line_height();
  draw_text(painter, {0, 0, 1.0 * width(), line}, accessibleName(), theme().ink, Qt::AlignLeft, true);
  for (double x = 0; const Slice& slice : slices_) {
    const double length = width() * slice.part.amount / whole_;
    const QRectF area(std::exchange(x, x + length), 1.35 * line, std::max(length - 1.5, 1.0), 1.2 * line);
    draw_box(painter, area, colour_of(slice.part), Qt::NoPen, 2);
    const QString share = share_label(slice.part.amount / whole_);
    if (fontMetrics().horizontalAdvance(share) + 6 < area.width()) {
      const bool is_light = colour_of(slice.part).lightness() > 135;
      draw_text(painter, area, share, is_light ? QColor(0x10151C) : QColor(Qt::white), Qt::AlignHCenter);
    }
    add_spot(painter, area, slice.tip, [this, part = slice.part] { choose(part); });
  }
  // The legend has two lines, which go to the largest parts. It names them in the bar's order.
  std::vector<Slice> named = slices_;
  std::erase_if(named, [this](const Slice& slice) { return slice.part.amount < 0.005 * whole_; });
  const auto width_of = [this](const Slice& slice) { return fontMetrics().horizontalAdvance(slice.name) + 30.0; };
  const auto lay_out = [&] {
    std::vector<QRectF> places;
    for (QPointF corner(0, 2.9 * line); const Slice& slice : named) {
      if (corner.x() > 0 && corner.x() + width_of(slice) > width()) corner = {0, corner.y() + 1.15 * line};
      corner.rx() += places.emplace_back(corner, QSizeF(width_of(slice), line)).width();
    }
    return places;
  };
  std::vector<QRectF> places = lay_out();
  for (; !places.empty() && places.back().top() > places.front().top() + 2 * line; places = lay_out())
    named.erase(std::ranges::min_element(named, {}, [](const Slice& slice) { return slice.part.amount; }));
  for (const auto& [slice, place] : std::views::zip(named, places)) {
    add_spot(painter, place, slice.tip, [this, part = slice.part] { choose(part); });
    draw_legend(painter, {place.left(), place.center().y()}, {{colour_of(slice.part), slice.name}});
  }
}

}  // namespace joinscope::gui
