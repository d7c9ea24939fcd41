#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/core/job.h"
#include "model/log/observed_report.h"
#include "model/report/page.h"

namespace joinscope::app {

// Refuses a query that the log does not have, and says which it has.
Expected<void> check_query(const ApplicationLog& log, std::optional<std::int64_t> query);

Expected<RunReport> inspect(const std::filesystem::path& log, const ObserveOptions& options = {}, const Job& job = {});

// One application in a folder of logs.
struct ApplicationSummary {
  std::filesystem::path path;
  std::string name;
  Outcome outcome = Outcome::ok;
  double seconds = 0;  // to its last event, if it has no end
  double core_hours = 0;
  std::size_t queries = 0;
  std::string cause;  // its worst finding
};

struct ApplicationRanking {
  std::vector<ApplicationSummary> applications;  // longest first
  std::vector<Diagnostic> unread;
};

bool holds_many_logs(const std::filesystem::path& path);
Expected<ApplicationRanking> rank_applications(const std::filesystem::path& folder, const Job& job = {});

Page ranking_page(const ApplicationRanking& ranking);
std::string ranking_json(const ApplicationRanking& ranking);

}  // namespace joinscope::app
