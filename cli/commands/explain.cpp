#include "app/explain/input.h"
#include "cli/commands/shared_options.h"
#include "cli/terminal/terminal.h"

namespace joinscope::cli {
namespace {

RunReport predicted_report(const Arguments& arguments) {
  const app::WhatIf what_if = what_if_of(arguments);
  const Progress progress;
  const app::InputPtr input = or_raise(app::open_input(*arguments.find("INPUT"), progress.job()));
  return or_raise(input->explain(what_if, progress.job()));
}

ExitStatus run_explain(const Arguments& arguments) {
  print_report(predicted_report(arguments), arguments);
  return ExitStatus::answered;
}

}  // namespace

Command explain_command() {
  const Option input{.names = "INPUT", .help = "A scenario file or a Spark event log", .required = true};
  return {.name = "explain",
          .summary = "What will Spark do, what will it cost, will it fail, and why?",
          .options = with_report_options(with_shared({input}, {"--conf", "--calibration", "--scale", "--hint"})),
          .examples = {"joinscope explain scenarios/city-orders.json --why",
                       "joinscope explain scenarios/city-orders.json --conf spark.sql.autoBroadcastJoinThreshold=10m",
                       "joinscope explain app-20250101.zstd --conf spark.executor.instances=20 --scale 3"},
          .run = run_explain};
}

}  // namespace joinscope::cli
