#pragma once

#include <vector>

#include "cli/command.h"
#include "formats/sparkjob/job_spec.h"

// For the commands that can hand their work to real Spark.
namespace joinscope::cli {

// `own`, then --master and --emit-job.
std::vector<Option> with_spark_options(std::vector<Option> own);

// Writes the job for SCENARIO to the file that --emit-job names, and says how to run it.
void emit_spark_job(const Arguments& arguments, formats::SparkTask task);

}  // namespace joinscope::cli
