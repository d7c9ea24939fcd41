#pragma once

#include <string_view>

#include "model/conf/conf.h"

namespace joinscope {

// Whether a setting's value may be a credential, judged by its key and by the value itself. Such a value never
// reaches output. It covers what Spark's own redaction does, and keys, signatures and passwords in URLs too.
bool is_secret(std::string_view key, std::string_view value = {});

inline constexpr std::string_view redaction_key = "spark.redaction.regex";

// Whether the user's own pattern for secrets names the key. The pattern is not run, since one can take for ever: each
// word in it hides the keys that hold it.
bool is_redacted_by(std::string_view pattern, std::string_view key);

// Either of the above, for one of a conf's settings.
bool is_secret(const Conf& conf, std::string_view key, std::string_view value);

inline constexpr std::string_view redacted_value = "(redacted)";

}  // namespace joinscope
