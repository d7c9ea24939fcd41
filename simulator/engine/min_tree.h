#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace joinscope::sim {

// The least of a fixed set of non-negative values, any of which can change.
//
// Non-negative doubles order as their bits do, so a node is one integer: the value, with its lowest bits (a few parts
// in 10^12 for 10,000 entries) given over to the entry's number. Ties thus go to the lower entry, and an update is a
// walk to the root with no branch to mispredict, which a binary heap cannot offer. Node n has the four children
// from 4n on.
class MinTree {
 public:
  explicit MinTree(std::size_t entries)
      : leaves_(std::uint64_t{1} << (std::bit_width(std::max<std::size_t>(entries, 2) - 1) + 1) / 2 * 2),
        nodes_(2 * leaves_, unset) {}

  void set(int entry, double value) {
    update(entry, (std::bit_cast<std::uint64_t>(value) & ~(leaves_ - 1)) | static_cast<std::uint64_t>(entry));
  }
  void clear(int entry) { update(entry, unset); }

  bool contains(int entry) const { return nodes_[leaves_ + entry] != unset; }
  bool empty() const { return nodes_[1] == unset; }
  int least_entry() const { return static_cast<int>(nodes_[1] & (leaves_ - 1)); }
  double least_value() const { return std::bit_cast<double>(nodes_[1] & ~(leaves_ - 1)); }

 private:
  static constexpr std::uint64_t unset = ~std::uint64_t{0};

  void update(int entry, std::uint64_t key) {
    std::uint64_t* const nodes = nodes_.data();
    for (std::uint64_t node = leaves_ + entry; node > 1; node /= 4) {
      nodes[node] = key;
      const std::uint64_t siblings = std::min(std::min(nodes[node ^ 1], nodes[node ^ 2]), nodes[node ^ 3]);
      key = std::min(key, siblings);
    }
    nodes[1] = key;
  }

  std::uint64_t leaves_;
  std::vector<std::uint64_t> nodes_;
};

}  // namespace joinscope::sim
