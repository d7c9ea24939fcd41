#include "model/report/page.h"

#include <algorithm>

namespace joinscope {

std::vector<std::size_t> Grid::filled_columns() const {
  std::vector<std::size_t> filled;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const auto fills = [&](const std::vector<Cell>& row) {
      return column < row.size() && (!row[column].text.empty() || row[column].bar);
    };
    if (std::ranges::any_of(rows, fills)) filled.push_back(column);
  }
  return filled;
}

}  // namespace joinscope
