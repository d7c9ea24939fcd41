#include "model/core/diagnostic.h"

#include <fmt/format.h>

namespace joinscope {

std::string to_string(const Diagnostic& diagnostic) {
  const SourceLocation& where = diagnostic.where;
  std::string text = where.file;
  if (where.line > 0) text += fmt::format(":{}", where.line);
  if (where.line > 0 && where.column > 0) text += fmt::format(":{}", where.column);
  text += fmt::format("{}error: {}", text.empty() ? "" : ": ", diagnostic.message);
  if (!diagnostic.detail.empty()) text += "\n  " + diagnostic.detail;
  if (!diagnostic.help.empty()) text += "\n  help: " + diagnostic.help;
  return text;
}

}  // namespace joinscope
