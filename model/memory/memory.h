#pragma once

#include <cstdint>

#include "model/conf/conf.h"

// Spark: UnifiedMemoryManager and MemoryManager.
namespace joinscope {

// The heap less what Spark reserves for itself.
double usable_heap(std::int64_t heap);

// The most that one task can get while `running_tasks` share its executor, which also stores `stored_bytes`.
double task_memory(const Conf& conf, int running_tasks, double stored_bytes);

std::int64_t page_size(const Conf& conf, std::int64_t heap, int cores);

}  // namespace joinscope
