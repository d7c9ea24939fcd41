#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// An answer as words and tables, before a terminal, a web page or a window gives it a look. Its text is never markup.
namespace joinscope {

enum class Tone : std::uint8_t { plain, strong, faint, good, warning, bad, accent };

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
  std::string label;      // hangs before the text and takes the tone: "Fix:"
  bool verbatim = false;  // code: never wrapped
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  std::optional<double> bar;  // from 0 to 1, drawn after the text
};

// A column with no text in any row is left out.
struct Grid {
  std::vector<std::string> headings;
  std::string alignment;    // 'l' or 'r' for each column
  std::size_t elastic = 0;  // the column that is cut short where the grid is too wide
  std::vector<std::vector<Cell>> rows;

  std::vector<std::size_t> filled_columns() const;
};

using PageBlock = std::variant<Paragraph, Grid>;

// A section with no blocks is left out.
struct Section {
  std::string title;
  std::vector<PageBlock> blocks;
};

using Page = std::vector<Section>;

}  // namespace joinscope
