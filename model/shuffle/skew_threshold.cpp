#include "model/shuffle/skew_threshold.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "model/conf/adaptive_keys.h"

namespace joinscope {

ReportedBytes median_partition(std::span<const ReportedBytes> partitions) {
  if (partitions.empty()) return {1};
  std::vector<ReportedBytes> sorted(partitions.begin(), partitions.end());
  std::ranges::sort(sorted);
  return {
      std::max<std::int64_t>(1, std::midpoint(sorted[(sorted.size() - 1) / 2].count, sorted[sorted.size() / 2].count))};
}

ReportedBytes skew_threshold(std::span<const ReportedBytes> partitions, const Conf& conf) {
  return std::max(ReportedBytes{conf[keys::skew_threshold]},
                  ReportedBytes::of(median_partition(partitions).real() * conf[keys::skew_factor]));
}

}  // namespace joinscope
