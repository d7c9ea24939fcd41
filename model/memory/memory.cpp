#include "model/memory/memory.h"

#include <algorithm>
#include <bit>

#include "model/conf/cluster.h"
#include "model/conf/runtime_keys.h"
#include "model/core/bytes.h"

namespace joinscope {

double usable_heap(std::int64_t heap) { return static_cast<double>(heap - 300 * mib); }

double task_memory(const Conf& conf, int running_tasks, double stored_bytes) {
  const double unified = usable_heap(cluster_of(conf).executor_heap) * conf[keys::memory_fraction];
  return (unified - std::min(stored_bytes, unified * conf[keys::storage_fraction])) / std::max(running_tasks, 1);
}

std::int64_t page_size(const Conf& conf, std::int64_t heap, int cores) {
  if (const auto chosen = conf.find(keys::page_size)) return *chosen;
  const double execution = usable_heap(heap) * conf[keys::memory_fraction] * (1 - conf[keys::storage_fraction]);
  const auto size =
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::max(execution / cores / 16, 1.0))));
  constexpr std::int64_t array_header = 16;  // left out, so that a page fills whole G1 regions
  return std::clamp(size, mib, 64 * mib) - array_header;
}

}  // namespace joinscope
