#include "model/predict/shuffle_blocks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/cost/operator_costs.h"
#include "model/shuffle/map_status.h"

namespace joinscope {
namespace {

void add_part(PartitionSize& sum, const PartitionSize& size, double part) {
  sum.records += size.records * part;
  sum.row_bytes += size.row_bytes * part;
  sum.wire_bytes += size.wire_bytes * part;
}

}  // namespace

ShuffleBlocks::ShuffleBlocks(std::vector<double> mapper_records, std::vector<PartitionSize> partitions,
                             std::vector<Concentrated> concentrated)
    : partitions_(std::move(partitions)), concentrated_(std::move(concentrated)), shares_before_{0}, even_before_(1) {
  std::vector<double> even_part(partitions_.size(), 1);
  for (const Concentrated& hot : concentrated_) {
    mapper_records[hot.mapper] = std::max(0.0, mapper_records[hot.mapper] - hot.records);
    even_part[hot.partition] -= hot.records / partitions_[hot.partition].records;
  }
  const double total = std::max(std::ranges::fold_left(mapper_records, 0.0, std::plus{}), 1e-9);
  for (const double records : mapper_records) shares_before_.push_back(shares_before_.back() + records / total);
  for (std::size_t i = 0; i < partitions_.size(); ++i)
    add_part(even_before_.emplace_back(even_before_.back()), partitions_[i], std::max(even_part[i], 0.0));
}

PartitionSize ShuffleBlocks::size_of(const ShuffleSlice& slice) const {
  PartitionSize even = even_before_[slice.end_reducer];
  add_part(even, even_before_[slice.first_reducer], -1);
  PartitionSize size;
  add_part(size, even, shares_before_[slice.end_map] - shares_before_[slice.first_map]);
  for (const Concentrated& hot : concentrated_) {
    if (hot.partition < slice.first_reducer || hot.partition >= slice.end_reducer) continue;
    if (hot.mapper >= slice.first_map && hot.mapper < slice.end_map)
      add_part(size, partitions_[hot.partition], hot.records / partitions_[hot.partition].records);
  }
  return size;
}

void ShuffleBlocks::classify_mappers() {
  constexpr double classes_per_doubling = 4;
  std::map<std::pair<int, long>, int> index;
  for (int mapper = 0; mapper < maps(); ++mapper) {
    const int only = std::ranges::contains(concentrated_, mapper, &Concentrated::mapper) ? mapper : -1;
    const long size_class = std::lround(classes_per_doubling * std::log2(std::max(share_of(mapper), 1e-15)));
    const auto [entry, is_new] = index.try_emplace({only, size_class}, static_cast<int>(classes_.size()));
    if (is_new) classes_.push_back({.only = only});
    MapperClass& joined = classes_[class_of_.emplace_back(entry->second)];
    joined.share += (share_of(mapper) - joined.share) / ++joined.mappers;
  }
}

std::vector<ReportedBytes> ShuffleBlocks::reported_partitions(const Conf& conf) {
  classify_mappers();
  std::vector<double> totals(partitions_.size());
  std::vector<WireBytes> blocks(partitions_.size());
  std::vector<double> filled(partitions_.size());
  for (MapperClass& mappers : classes_) {
    for (int i = 0; i < std::ssize(partitions_); ++i) {
      PartitionSize block = size_of({i, i + 1, std::max(mappers.only, 0), mappers.only < 0 ? 0 : mappers.only + 1});
      if (mappers.only < 0) {
        add_part(block, even_before_[i + 1], mappers.share);
        add_part(block, even_before_[i], -mappers.share);
      }
      // A block that expects less than a row is mostly empty, and otherwise a whole stream.
      filled[i] = block.records >= 0.999 ? 1 : filled_blocks(1, block.records);
      blocks[i] =
          partitions_[i].records < 0.3 || filled[i] <= 0 ? WireBytes{} : WireBytes::of(block.wire_bytes / filled[i]);
    }
    mappers.status = map_status(blocks, conf);
    for (std::size_t i = 0; i < totals.size(); ++i) {
      totals[i] += mappers.status[i].real() * filled[i] * mappers.mappers;
      mappers.status[i] = ReportedBytes::of(mappers.status[i].real() * filled[i]);
    }
  }
  std::vector<ReportedBytes> reported;
  reported.reserve(totals.size());
  for (const double total : totals) reported.push_back(ReportedBytes::of(total));
  return reported;
}

std::vector<ReportedBytes> ShuffleBlocks::reported_blocks(int partition) const {
  std::vector<ReportedBytes> blocks;
  blocks.reserve(class_of_.size());
  for (const int index : class_of_) blocks.push_back(classes_[index].status[partition]);
  return blocks;
}

}  // namespace joinscope
