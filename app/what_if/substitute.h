#pragma once

#include <vector>

#include "model/report/report.h"

// How a new answer for one query changes the report of its whole application.
namespace joinscope::app {

bool has_inner_queries(const QueryReport& query);

// Where queries ran at the same time, a second saved in one is less than a second saved in all.
double serial_share(const std::vector<QueryReport>& queries);

// Puts a query's new answer in place of its logged or replayed one. `share` is the report's `serial_share`.
void substitute(RunReport& report, QueryReport& old_query, RunReport answer, double share);

}  // namespace joinscope::app
