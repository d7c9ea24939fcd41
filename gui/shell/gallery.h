#pragma once

#include <filesystem>
#include <functional>

#include "gui/kit/theme.h"

namespace joinscope::gui {

using PathAction = std::function<void(const std::filesystem::path&)>;

// Cards for the scenarios under `folder`, and for the lessons in its `lessons`.
QWidget* make_gallery(const std::filesystem::path& folder, const PathAction& open_scenario,
                      const PathAction& open_lesson);

}  // namespace joinscope::gui
