#pragma once

#include <span>
#include <vector>

#include "model/estimate/relation.h"

namespace joinscope {

// Compressed bytes for each row in each partition. Builds blocks like a few partitions' own out of sample rows, with
// those partitions' keys and at their size, then encodes and compresses them as Spark would.
std::vector<double> sampled_wire_bytes(const Relation& relation, const BlockShape& shape,
                                       std::span<const double> shares);

}  // namespace joinscope
