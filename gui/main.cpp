#include "gui/shell/window.h"

int main(int count, char** words) {
  const QApplication application(count, words);
  QApplication::setOrganizationName("joinscope");
  QApplication::setApplicationName("joinscope");
  joinscope::gui::Window window(
      QDir(QApplication::applicationDirPath() + "/../share/joinscope/scenarios").filesystemPath());
  window.show();
  window.open({words + 1, words + count});
  return QApplication::exec();
}
