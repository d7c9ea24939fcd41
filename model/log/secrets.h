#pragma once

#include <string>
#include <string_view>

#include "model/log/application_log.h"

namespace joinscope {

// Replaces the password of a URL, and whatever is assigned to a name like "password" or "token".
std::string without_secrets(std::string_view text);

// Cleans every text of the log. The value of a secret setting also goes wherever else it appears.
void remove_secrets(ApplicationLog& log);

}  // namespace joinscope
