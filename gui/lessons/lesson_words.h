#pragma once

#include <QString>
#include <string>
#include <string_view>

namespace joinscope::gui {

// All text of a lesson file passes through here, before its figures are filled in. Any thread may call it.
std::string lesson_text(std::string_view english);

// "Longest task" for "longest_task".
QString figure_heading(const std::string& figure);

// For the window, in which a billion is not "1B".
QString with_figures(const std::string& text);

}  // namespace joinscope::gui
