#pragma once

#include "model/conf/conf.h"

namespace joinscope {

// Refuses keys that are each valid but together describe a cluster that could run no task.
Expected<void> check_cluster(const Conf& conf);

}  // namespace joinscope
