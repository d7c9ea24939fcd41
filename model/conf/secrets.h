#pragma once

#include <string_view>

namespace joinscope {

// Whether a setting's value may be a credential, judged by its key and by the value itself. Such a value never
// reaches output. It covers what Spark's own redaction does, and keys, signatures and passwords in URLs too.
bool is_secret(std::string_view key, std::string_view value = {});

inline constexpr std::string_view redacted_value = "(redacted)";

}  // namespace joinscope
