#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/log/stage_run.h"

namespace joinscope {

// What one of Spark's error messages means.
struct SparkFailure {
  Outcome outcome = Outcome::failed;
  std::string meaning;
  std::string advice;
  std::optional<LimitReport> limit;  // where the message gives its figures
  double tasks = 0;                  // whose results had passed the limit
};

SparkFailure interpret_error(std::string_view error);

// The number just after `marker`, times its unit of bytes if it has one.
std::optional<double> amount_after(std::string_view error, std::string_view marker);

// Sets the query's outcome and, if it failed, names the guilty operator and the limit.
void report_outcome(const ApplicationLog& log, const LoggedQuery& query, const LoggedPlan& plan,
                    std::span<const StageRun> runs, QueryReport& report);

// For jobs that belong to no query.
Finding job_failure(const LoggedJob& job);

}  // namespace joinscope
