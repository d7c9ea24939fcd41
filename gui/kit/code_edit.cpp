#include "gui/kit/code_edit.h"

namespace joinscope::gui {
namespace {

class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(QTextDocument* document, CodeEdit::Language language)
      : QSyntaxHighlighter(document),
        tokens_(language == CodeEdit::Language::sql ? sql_tokens : json_tokens,
                QRegularExpression::CaseInsensitiveOption) {}

 private:
  // The groups are: keywords, literals, hints, comments.
  static constexpr const char* sql_tokens =
      R"(\b(select|from|where|join|inner|left|right|full|outer|cross|semi|anti|on|using|group|by|order|having|limit|)"
      R"(as|and|or|not|in|exists|between|is|null|case|when|then|else|end|union|all|distinct|with|over|partition|)"
      R"(lateral|view|like|distribute|sort|asc|desc)\b|('[^']*+'|\b\d[\d.]*+)|(/\*\+.*?\*/)|(--.*|/\*.*?\*/))";
  static constexpr const char* json_tokens =
      R"(("(?:[^"\\]++|\\.)*+"(?=\s*:))|("(?:[^"\\]++|\\.)*+")|(-?\d[\d.e+-]*+|true|false)|(//.*))";

  void highlightBlock(const QString& text) override {
    const std::array colours{theme().accent, theme().good, theme().warning, theme().faint};
    for (const QRegularExpressionMatch& match : tokens_.globalMatch(text.left(4000))) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                colours[match.lastCapturedIndex() - 1]);
    }
  }

  QRegularExpression tokens_;
};

bool is_history_key(const QKeyEvent& key) { return key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo); }

}  // namespace

CodeEdit::CodeEdit(Language language) : highlighter_(new Highlighter(document(), language)) {
  QFont code("monospace", font().pointSize());
  code.setStyleHint(QFont::Monospace);
  setFont(code);
  setTabChangesFocus(true);
  setUndoRedoEnabled(false);
  pause_.setSingleShot(true);
  pause_.setInterval(350);
  connect(&pause_, &QTimer::timeout, this, [this] { commit(); });
  // Tied to the timer, since the document outlives it.
  connect(document(), &QTextDocument::contentsChange, &pause_, [this](int /*position*/, int removed, int added) {
    if (!signalsBlocked() && removed + added > 0) pause_.start();
  });
}

void CodeEdit::commit() {
  pause_.stop();
  if (!document()->isModified()) return;
  document()->setModified(false);
  on_edited(toPlainText().toStdString());
}

void CodeEdit::show_text(std::string_view text) {
  const QString wanted = QString::fromUtf8(text);
  if (pause_.isActive() || wanted == toPlainText()) return;
  const int position = textCursor().position();
  const int scrolled = verticalScrollBar()->value();
  setPlainText(wanted);
  document()->setModified(false);
  pause_.stop();
  QTextCursor cursor = textCursor();
  cursor.setPosition(std::min(position, document()->characterCount() - 1));
  setTextCursor(cursor);
  verticalScrollBar()->setValue(scrolled);
}

void CodeEdit::mark_fault(std::optional<int> position, const QString& message) {
  setToolTip(position ? tip_text(message) : "");
  if (!position) return setExtraSelections({});
  QTextEdit::ExtraSelection mark{QTextCursor(document())};
  mark.cursor.setPosition(std::clamp(*position, 0, std::max(document()->characterCount() - 2, 0)));
  mark.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
  mark.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
  mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  mark.format.setUnderlineColor(theme().bad);
  mark.format.setBackground(blend(theme().page, theme().bad, 0.25));
  setExtraSelections({mark});
}

void CodeEdit::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) highlighter_->rehighlight();
}

void CodeEdit::focusOutEvent(QFocusEvent* event) {
  QPlainTextEdit::focusOutEvent(event);
  commit();
}

// A shortcut (save, undo) must see what was just typed. Undo and redo are the session's, so they pass by.
bool CodeEdit::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto& key = static_cast<const QKeyEvent&>(*event);
    if (key.modifiers().testFlag(Qt::ControlModifier)) commit();
    if (is_history_key(key)) return false;
  }
  return QPlainTextEdit::event(event);
}

}  // namespace joinscope::gui
