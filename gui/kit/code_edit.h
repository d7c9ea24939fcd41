#pragma once

#include <functional>
#include <optional>

#include "gui/kit/theme.h"

namespace joinscope::gui {

// An editor for SQL or JSON, with highlighting and a mark on a fault.
class CodeEdit : public QPlainTextEdit {
 public:
  enum class Language : std::uint8_t { sql, json };

  explicit CodeEdit(Language language);

  // Leaves alone text that is the same, or that is still being typed.
  void show_text(std::string_view text);
  void mark_fault(std::optional<int> position, const QString& message);

  // Called after a pause in typing, and when the focus leaves.
  std::function<void(const std::string&)> on_edited;
  void commit();

 protected:
  void changeEvent(QEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  bool event(QEvent* event) override;

 private:
  QSyntaxHighlighter* highlighter_;
  QTimer pause_;
};

}  // namespace joinscope::gui
