#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/conf/conf.h"

// Conf as people keep it for Spark. In each list, a later setting overrides an earlier one.
namespace joinscope::formats {

// spark-defaults.conf, which is a Java properties file. Errors name `file`.
Expected<std::vector<ConfChange>> read_properties(std::string_view text, const std::string& file);

struct SubmitLine {
  std::vector<ConfChange> conf;  // each --conf, then options such as --executor-memory, which Spark puts above them
  std::optional<std::string> properties_file;
  std::vector<std::string> warnings;
};

// A spark-submit command with the shell's quoting. Nothing in it is expanded or run.
Expected<SubmitLine> read_submit_line(std::string_view line);

}  // namespace joinscope::formats
