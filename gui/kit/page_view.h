#pragma once

#include <functional>

#include "gui/kit/theme.h"

namespace joinscope::gui {

// A Page as text that can be selected and copied.
class PageView : public QTextBrowser {
 public:
  PageView();
  void show_page(Page page);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void lay_out();

  Page page_;
};

}  // namespace joinscope::gui
