#pragma once

#include <string>

#include "model/log/ranking.h"

namespace joinscope::formats {

std::string ranking_json(const ApplicationRanking& ranking);

}  // namespace joinscope::formats
