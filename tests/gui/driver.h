#pragma once

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <catch2/catch_test_macros.hpp>

#include "app/files/files.h"
#include "gui/kit/canvas.h"
#include "gui/shell/window.h"

namespace joinscope::gui {

// The one application, with no display and with settings that end with it.
struct OffscreenApplication {
  OffscreenApplication() {
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("JOINSCOPE_TEST_PLATFORM", "offscreen").toUtf8());
    static int count = 1;
    static std::array<char*, 2> words{const_cast<char*>("gui_tests"), nullptr};
    static const QTemporaryDir settings;
    // The offscreen platform complains of each window's size hints.
    QLoggingCategory::setFilterRules("default.warning=false");
    if (qApp == nullptr) new QApplication(count, words.data());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  }
};

// A real window, driven as a user would drive it.
struct Driver : OffscreenApplication {
  Driver() { window.show(); }

  template <class Widget>
  Widget& find(const QString& name = {}) {
    const QList<Widget*> all = window.findChildren<Widget*>(name.isEmpty() ? QAnyStringView() : name);
    const auto shown = std::ranges::find_if(all, &QWidget::isVisible);
    INFO("looking for " << name.toStdString());
    REQUIRE(shown != all.end());
    return **shown;
  }

  Canvas& canvas(const QString& accessible_name) {
    const QList<QWidget*> all = window.findChildren<QWidget*>();
    const auto shown = std::ranges::find_if(
        all, [&](QWidget* one) { return one->isVisible() && one->accessibleName() == accessible_name; });
    REQUIRE(shown != all.end());
    (*shown)->repaint();
    return dynamic_cast<Canvas&>(**shown);
  }

  // Until every worker has delivered.
  void settle() {
    const auto working = [](const QObject* object) {
      const auto* worker = dynamic_cast<const Background*>(object);
      return worker != nullptr && worker->busy();
    };
    do {
      QApplication::processEvents();
      QThread::msleep(1);
    } while (std::ranges::any_of(window.findChildren<QObject*>(), working));
    QApplication::processEvents();
  }

  void open(const std::filesystem::path& path) {
    window.open({path});
    settle();
  }
  void click(const QString& name) {
    QTest::mouseClick(&find<QAbstractButton>(name), Qt::LeftButton);
    settle();
  }
  void click(Canvas& target, const QString& tip) {
    const auto spot =
        std::ranges::find_if(target.spots(), [&](const Canvas::Spot& one) { return one.tip.contains(tip); });
    REQUIRE(spot != target.spots().end());
    QTest::mouseClick(&target, Qt::LeftButton, {}, spot->area.center().toPoint());
    settle();
  }
  void trigger(const QString& action) {
    window.findChild<QAction*>(action)->trigger();
    settle();
  }
  void press(QWidget& widget, Qt::Key key) {
    QTest::keyClick(&widget, key);
    settle();
  }

  // All that the labels and tables on show say.
  QString shown_text() {
    QStringList parts;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
      if (!widget->isVisible()) continue;
      if (const auto* label = qobject_cast<const QLabel*>(widget)) parts << label->text();
      if (const auto* table = qobject_cast<const QTableView*>(widget)) {
        for (int row = 0; row < table->model()->rowCount(); ++row) {
          for (int column = 0; column < table->model()->columnCount(); ++column)
            parts << table->model()->index(row, column).data().toString();
        }
      }
      parts << widget->accessibleName();
    }
    // These only allow or forbid a line break.
    return parts.join('\n').remove(QChar(0x200B)).replace(QChar::Nbsp, ' ');
  }

  std::filesystem::path write(const std::string& name, std::string_view text) {
    const std::filesystem::path path = QDir(scratch.path()).filesystemPath() / name;
    REQUIRE(app::write_file(path, text));
    return path;
  }

  std::string fault() { return session.fault() ? to_string(*session.fault()) : ""; }
  void require_no_fault() {
    INFO(fault());
    REQUIRE(fault().empty());
  }
  JoinStrategy strategy() { return session.query()->joins.at(0).strategy; }

  QTemporaryDir scratch;
  Window window{"scenarios"};
  Session& session = window.session();
};

}  // namespace joinscope::gui
