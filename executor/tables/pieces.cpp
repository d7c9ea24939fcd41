#include "executor/tables/pieces.h"

#include <algorithm>

namespace joinscope::exec {

std::vector<FilePiece> pieces_of(const Table& table) {
  constexpr std::int64_t text_piece = 16 * mib;
  std::vector<FilePiece> pieces;
  for (std::size_t at = 0; at < table.files.size(); ++at) {
    const DataFile& file = table.files[at];
    const std::int64_t size = file.size.count;
    std::vector<std::int64_t> cuts{0};
    for (const RowGroup& group : file.row_groups) {
      if (group.midpoint > file.row_groups.front().midpoint && group.midpoint >= cuts.back() + 4 * mib)
        cuts.push_back(group.midpoint);
    }
    while (table.format != FileFormat::parquet && file.splittable && cuts.back() + text_piece < size)
      cuts.push_back(cuts.back() + text_piece);
    for (std::size_t cut = 0; cut + 1 < cuts.size(); ++cut)
      pieces.push_back({at, {cuts[cut], cuts[cut + 1]}, cuts[cut + 1] - cuts[cut]});
    pieces.push_back({at, {.start = cuts.back()}, size - cuts.back()});
  }
  return pieces;
}

}  // namespace joinscope::exec
