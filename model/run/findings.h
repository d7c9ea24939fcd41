#pragma once

#include <vector>

#include "model/conf/conf.h"
#include "model/report/report.h"

namespace joinscope {

// What breaks a predicted or executed query, or where its time goes, worst first.
std::vector<Finding> findings_of(const QueryReport& query, const Conf& conf);

}  // namespace joinscope
