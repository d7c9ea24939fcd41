#pragma once

#include <QRectF>
#include <map>
#include <vector>

#include "app/lesson/storyboard.h"

namespace joinscope::gui {

// Where the parts of a scene stand in an area. It points into the scene.
struct SceneLayout {
  // Of a scene at a scale of 1.
  static constexpr double chip_height = 26;
  static constexpr double chip_text = 15;
  static constexpr double title_height = 30;
  static constexpr double heading_height = 22;
  static constexpr double heading_text = 13;
  static constexpr double padding = 12;
  static constexpr int most_letters = 40;  // of a key or a cell

  struct PlacedPile {
    const app::Pile* pile;
    QRectF area;  // from its heading to the end of its last row
  };
  struct PlacedBox {
    const app::TaskBox* box;
    QRectF area;
    std::vector<PlacedPile> piles;
  };
  struct PlacedChip {
    const app::Chip* chip;
    QRectF area;
    int box;
    std::vector<double> columns;  // the widths of its key and its cells, which are the same for its whole pile
  };

  SceneLayout() = default;
  SceneLayout(const app::Scene& scene, const QRectF& area);

  double scale = 1;
  std::map<int, PlacedBox> boxes;
  std::map<int, PlacedChip> chips;  // not the hidden ones
};

QString pile_heading(const app::Pile& pile);

}  // namespace joinscope::gui
