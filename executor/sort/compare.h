#pragma once

#include <span>

#include "executor/vector/vector.h"

namespace joinscope::exec {

struct Direction {
  bool ascending = true;
  bool nulls_first = true;
};

inline int compare_entries(const Vector& a, std::size_t i, const Vector& b, std::size_t j) {
  switch (a.storage) {
    case Storage::integer: return three_way(a.as<std::int64_t>()[i], b.as<std::int64_t>()[j]);
    case Storage::real: return three_way(a.as<double>()[i], b.as<double>()[j]);
    case Storage::decimal: return three_way(a.as<Int128>()[i], b.as<Int128>()[j]);
    case Storage::text: break;
  }
  return three_way(a.as<Text>()[i], b.as<Text>()[j]);
}

// Orders row i of one set of flat key columns against row j of another.
inline int compare_rows(const Batch& a, std::size_t i, const Batch& b, std::size_t j,
                        std::span<const Direction> directions) {
  for (std::size_t key = 0; key < directions.size(); ++key) {
    const Vector& x = a.columns[key];
    const Vector& y = b.columns[key];
    const int nulls = (y.nulls ? y.nulls[j] : 0) - (x.nulls ? x.nulls[i] : 0);
    if (nulls != 0) return directions[key].nulls_first ? nulls : -nulls;
    if (const int order = compare_entries(x, i, y, j)) return directions[key].ascending ? order : -order;
  }
  return 0;
}

// The first row from `first` on for which `before` is false, where it is true of a prefix. Takes the logarithm of
// the distance gone, so it suits both short steps and long runs of one key.
template <class Before>
std::size_t gallop(std::size_t first, std::size_t end, Before before) {
  std::size_t step = 1;
  for (; first + step <= end && before(first + step - 1); step *= 2) first += step;
  for (end = std::min(end, first + step - 1); first < end;) {
    const std::size_t middle = first + (end - first) / 2;
    if (before(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace joinscope::exec
