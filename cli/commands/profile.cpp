#include "app/profile/profile.h"

#include "app/files/files.h"
#include "app/scenario/load.h"
#include "cli/command.h"
#include "cli/terminal/terminal.h"

namespace joinscope::cli {
namespace {

std::string profile_text(const Arguments& arguments) {
  const Progress progress;
  Scenario scenario = or_raise(app::load_scenario(*arguments.find("SCENARIO"), progress.job()));
  return app::write_profile(or_raise(app::profile(std::move(scenario), progress.job())));
}

ExitStatus run_profile(const Arguments& arguments) {
  const std::string text = profile_text(arguments);
  if (const auto output = arguments.find("--output")) {
    or_raise(app::write_file(*output, text));
  } else {
    print_text(text);
  }
  return ExitStatus::answered;
}

}  // namespace

Command profile_command() {
  return {
      .name = "profile",
      .summary = "Measure a scenario's files, and write it with statistics in their place.",
      .options = {{.names = "SCENARIO", .help = "A scenario whose tables have paths", .required = true},
                  {.names = "-o,--output",
                   .value = "FILE",
                   .help = "Where to write it; it holds sample rows and key values"}},
      .examples = {"joinscope profile etl.json -o etl-profile.json"},
      .run = run_profile,
  };
}

}  // namespace joinscope::cli
