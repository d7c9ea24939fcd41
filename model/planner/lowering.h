#pragma once

#include "model/conf/conf.h"
#include "model/plan/columns.h"

namespace joinscope {

// The part of physical planning that no size can change: aggregates get their phases, limits their two halves, joins
// their keys, scans their buckets and repartitions their counts. `physical_plan` does the rest, as often as AQE asks.
PlanPtr lower_operators(const PlanPtr& optimized, const Conf& conf, FreshColumns& fresh);

// What each partition must keep for the whole limit to be met.
Limit local_half(const Limit& limit);

// Spark: SQLConf.numShufflePartitions.
int shuffle_partition_count(const Conf& conf);

}  // namespace joinscope
