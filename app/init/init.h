#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/conf/conf.h"
#include "model/core/job.h"

namespace joinscope::app {

struct InitRequest {
  std::filesystem::path sql;
  std::vector<std::string> data;  // a table, a folder of tables, or NAME=PATH
  std::filesystem::path folder;   // where the scenario will lie
  SparkVersion version;
  std::vector<ConfChange> conf;
};

// The text of a scenario with the tables that the query names. It is known to load, and its query to resolve.
Expected<std::string> starter_scenario(const InitRequest& request, const Job& job = {});

}  // namespace joinscope::app
