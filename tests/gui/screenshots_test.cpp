#include <QtCore/qtestsupport_core.h>

#include "gui/language/language.h"
#include "gui/views/views.h"
#include "tests/gui/driver.h"

namespace joinscope::gui {
namespace {

struct InChosenLanguage : OffscreenApplication {
  InChosenLanguage() { use_language(language_of(qEnvironmentVariable("SPEAK")).value_or(Language::english)); }
  ~InChosenLanguage() { use_language(Language::english); }
};

struct Photographer : InChosenLanguage, Driver {
  Photographer() {
    const QStringList size = qEnvironmentVariable("SIZE", "1280x800").split('x');
    window.resize(size.first().toInt(), size.last().toInt());
    window.activateWindow();
    trigger(qEnvironmentVariable("THEME", "Light"));
    if (qEnvironmentVariableIsSet("PRESENT")) trigger("Present");
  }

  void shoot(const QString& name) {
    for (QAbstractAnimation* motion : window.findChildren<QAbstractAnimation*>()) {
      if (motion->state() == QAbstractAnimation::Running) motion->setCurrentTime(motion->duration());
    }
    require_no_fault();
    CHECK(window.grab().save(qEnvironmentVariable("PREFIX", "build/") + name.toLower() + ".png"));
  }

  // Page Down visits every page and every step, and leaves the lesson after the last.
  void shoot_lesson() {
    const auto& pages = find<QStackedWidget>("steps");
    for (int number = 100; pages.isVisible(); press(window, Qt::Key_PageDown)) {
      const QString page = pages.currentWidget()->objectName();
      shoot(QString("%1-%2").arg(++number).arg(page));
      if (page != "Guess") continue;
      click("choice 0");
      shoot(QString("%1-reveal").arg(++number));
    }
  }

  void shoot_views() {
    for (const QString& setting : qEnvironmentVariable("CONF").split(' ', Qt::SkipEmptyParts)) {
      if (!session.pinned()) click(Tr::tr("Pin as baseline"));
      find<QLineEdit>("setting").setText(setting);
      press(find<QLineEdit>("setting"), Qt::Key_Return);
    }
    for (const ViewKind& view : all_views()) {
      if (qEnvironmentVariable("SKIP").contains(view.name)) continue;
      trigger(view.name);
      if (view.name == std::string_view("Plan")) {
        shoot("plan-opened");
        click(canvas(Tr::tr("Plan graph")), "Join");
      }
      if (view.name == std::string_view("Validate") && session.draft().text) click(Tr::tr("Run it"));
      shoot(view.name);
      if (session.selection().stage) trigger("Cancel or leave");
      if (view.name != std::string_view("Sweep") || !session.draft().text) continue;
      find<QComboBox>("sweep down").setCurrentText(translated_text("Data size"));
      settle();
      shoot("heat-map");
    }
  }
};

}  // namespace

// Hidden: it runs only by name. docs/method/lab.md has the command.
TEST_CASE_METHOD(Photographer, "screenshots", "[.]") {
  const QString input = qEnvironmentVariable("INPUT");
  if (input.isEmpty()) {
    // The gallery draws its pictures once it has been on show for a moment.
    QTest::qWait(std::chrono::seconds(3));
    return shoot("gallery");
  }
  open(input.toStdString());
  input.contains("lessons/") ? shoot_lesson() : shoot_views();
}

}  // namespace joinscope::gui
