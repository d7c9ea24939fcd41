#pragma once

#include "model/core/job.h"
#include "model/tables/scenario.h"

namespace joinscope::app {

// Measures each table that has files but no statistics, and the keys that the query joins and groups on. The tables
// keep their paths. A scenario that needs nothing comes back as it is.
Expected<Scenario> profile(Scenario scenario, const Job& job = {});

}  // namespace joinscope::app
