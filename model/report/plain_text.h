#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/report/page.h"

namespace joinscope {

// One line of valid UTF-8 that cannot steer a terminal: line ends and tabs become blanks, and other control
// characters, direction overrides and broken bytes become U+FFFD.
std::string printable(std::string_view text);

// The same, keeping line ends.
std::string printable_lines(std::string_view text);

// Terminal columns: two for a Chinese character, none for a combining mark.
std::size_t display_width(std::string_view text);

// Ends in "…" if it was cut.
std::string cut_to_width(std::string_view text, std::size_t width);

struct TextStyle {
  std::size_t width = 120;
  bool colour = false;  // and bars
};

std::string page_text(const Page& page, const TextStyle& style = {});

}  // namespace joinscope
