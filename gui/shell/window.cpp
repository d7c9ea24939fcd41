#include "gui/shell/window.h"

#include <fmt/format.h>

#include "app/files/files.h"
#include "formats/edit/json_edit.h"
#include "formats/report/html.h"
#include "gui/kit/canvas.h"
#include "gui/shell/controls.h"
#include "gui/shell/gallery.h"
#include "gui/shell/lesson_player.h"
#include "gui/views/views.h"
#include "model/core/text.h"
#include "model/report/answer.h"
#include "model/report/plain_text.h"
#include "model/report/wording.h"

namespace joinscope::gui {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const QString& name) { return QFileInfo(name).filesystemFilePath(); }

std::vector<fs::path> paths_of(const QStringList& names) {
  std::vector<fs::path> paths;
  for (const QString& name : names) {
    if (!name.isEmpty()) paths.push_back(path_of(name));
  }
  return paths;
}

void remember(const fs::path& path) {
  constexpr int most = 10;
  if (path.empty()) return;
  QStringList recent = QSettings().value("recent").toStringList();
  recent.removeAll(QFileInfo(path).filePath());
  recent.prepend(QFileInfo(path).filePath());
  QSettings().setValue("recent", recent.mid(0, most));
}

Qt::ColorScheme chosen_scheme() { return static_cast<Qt::ColorScheme>(QSettings().value("scheme").toInt()); }

}  // namespace

Window::Window(const fs::path& scenarios) {
  // Here a worker loads Arrow, whose own allocator crashes once the thread that loaded it has ended.
  qputenv("ARROW_DEFAULT_MEMORY_POOL", "system");
  usual_font_.setPointSizeF(std::max(usual_font_.pointSizeF(), 10.0));
  QApplication::setFont(usual_font_);
  use_colour_scheme(chosen_scheme());
  connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, this,
          [] { use_colour_scheme(chosen_scheme()); });
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  resize(1280, 800);

  pages_->addWidget(make_gallery(
      scenarios, [this](const fs::path& path) { open({path}); }, [this](const fs::path& path) { open_lesson(path); }));
  pages_->addWidget(workbench_ = make_workbench());
  pages_->addWidget(player_ = new LessonPlayer);
  player_->on_finished = [this] { pages_->setCurrentIndex(0); };
  player_->on_explore = [this](const app::Draft& draft) { session_.open(draft, [this] { show_workbench(); }); };
  player_->on_failure = [this](const Diagnostic& fault) { session_.report_fault(fault); };
  fault_->setObjectName("fault");
  fault_->setWordWrap(true);
  fault_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {pages_, fault_});
  layout->setSpacing(0);
  layout->setStretch(0, 1);
  setCentralWidget(new QWidget);
  centralWidget()->setLayout(layout);

  add_file_menu();
  add_edit_menu();
  add_view_menu();
  add_tool_bar();
  session_.watch(this, [this] { refresh(); });
  connect(pages_, &QStackedWidget::currentChanged, this,
          [this] { session_.stale() ? refresh() : session_.dismiss_fault(); });
  refresh();
}

// The views hold the session, so they go before it does.
Window::~Window() {
  pages_->disconnect(this);
  delete takeCentralWidget();
}

QWidget* Window::make_workbench() {
  for (const auto& [name, make] : all_views()) tabs_->addTab(make(session_), name);
  queries_->setObjectName("query");
  queries_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  queries_->setMinimumContentsLength(26);
  connect(queries_, &QComboBox::activated, this, [this] { session_.show_query(queries_->currentData().toLongLong()); });
  tabs_->setCornerWidget(queries_);
  QBoxLayout* body = box(QBoxLayout::LeftToRight, {tabs_, make_what_if_panel(session_)});
  QBoxLayout* layout = box(QBoxLayout::TopToBottom, {make_verdict_bar(session_)});
  layout->setSpacing(0);
  layout->addLayout(body);
  auto* page = new QWidget;
  page->setLayout(layout);
  return page;
}

// The window holds each action too, so that its keys work while the menus are hidden.
QAction* Window::add_action(QMenu* menu, const QString& text, const QKeySequence& keys,
                            const std::function<void()>& act) {
  QAction* action = addAction(text, keys, this, act);
  action->setObjectName(text);
  menu->addAction(action);
  return action;
}

void Window::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  add_action(menu, "Gallery", Qt::CTRL | Qt::Key_G, [this] { pages_->setCurrentIndex(0); });
  add_action(menu, "Workbench", Qt::CTRL | Qt::Key_B, [this] { show_workbench(); });
  add_action(menu, "Open…", QKeySequence::Open, [this] {
    open(paths_of(QFileDialog::getOpenFileNames(this, "Open a scenario, a log, a lesson or data files")));
  });
  add_action(menu, "Open a folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
             [this] { open(paths_of({QFileDialog::getExistingDirectory(this, "Open a rolling log or a table")})); });
  QMenu* recent = menu->addMenu("Recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& name : QSettings().value("recent").toStringList()) {
      recent->addAction(QString(name).replace("&", "&&"), this, [this, name] { open({path_of(name)}); });
    }
  });
  menu->addSeparator();
  add_action(menu, "Save", QKeySequence::Save, [this] { save(false); });
  add_action(menu, "Save as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { save(true); });
  add_action(menu, "Export view…", Qt::CTRL | Qt::Key_E, [this] { export_view(); });
  add_action(menu, "Export report…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] { export_report(); });
  menu->addSeparator();
  add_action(menu, "Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void Window::add_edit_menu() {
  QMenu* menu = menuBar()->addMenu("&Edit");
  add_action(menu, "Undo", QKeySequence::Undo, [this] { session_.undo(); });
  add_action(menu, "Redo", QKeySequence::Redo, [this] { session_.redo(); });
  add_action(menu, "Copy as command", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
    const bool several = session_.report()->queries.size() > 1;
    const std::string command =
        app::command_line(session_.draft(), several ? std::optional(session_.query()->id) : std::nullopt);
    QApplication::clipboard()->setText(QString::fromStdString(command));
  });
}

void Window::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    add_action(menu, tabs_->tabText(tab), Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tab), [this, tab] {
      show_workbench();
      tabs_->setCurrentIndex(tab);
      static_cast<View*>(tabs_->widget(tab))->picture().setFocus();
    });
  }
  menu->addSeparator();
  auto* schemes = new QActionGroup(this);
  for (const auto& [name, scheme] : {std::pair{"Desktop's theme", Qt::ColorScheme::Unknown},
                                     {"Light", Qt::ColorScheme::Light},
                                     {"Dark", Qt::ColorScheme::Dark}}) {
    QAction* action = schemes->addAction(add_action(menu, name, {}, [scheme] {
      QSettings().setValue("scheme", static_cast<int>(scheme));
      use_colour_scheme(scheme);
    }));
    action->setCheckable(true);
    action->setChecked(scheme == chosen_scheme());
  }
  menu->addSeparator();
  add_action(menu, "Present", Qt::Key_F11, [this] { set_presenting(!tools_->isHidden()); });
  add_action(menu, "Cancel or leave", Qt::Key_Escape, [this] {
    if (session_.background().busy()) return session_.background().cancel();
    if (tools_->isHidden()) return set_presenting(false);
    if (!session_.stale()) session_.dismiss_fault();
    session_.select({});
  });
}

void Window::add_tool_bar() {
  tools_ = addToolBar("Tools");
  tools_->setMovable(false);
  for (const char* name : {"Gallery", "Workbench", "", "Open…", "Save", "", "Undo", "Redo", "", "Copy as command",
                           "Export view…", "Present"}) {
    *name == '\0' ? void(tools_->addSeparator()) : tools_->addAction(findChild<QAction*>(name));
  }
  auto* status = new QWidget;
  status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  status->setLayout(box(QBoxLayout::LeftToRight, {nullptr, session_.background().make_progress_bar()}));
  tools_->addWidget(status);
}

void Window::open(const std::vector<fs::path>& paths) {
  if (paths.empty()) return;
  if (paths[0].extension() == ".json" && formats::scenario_form(app::read_text_file(paths[0]).value_or("")).is_lesson)
    return open_lesson(paths[0]);
  session_.open(paths, [this] {
    remember(session_.draft().path);
    show_workbench();
  });
}

void Window::open_lesson(const fs::path& path) {
  session_.dismiss_fault();
  player_->open(path, [this] { pages_->setCurrentWidget(player_); });
}

void Window::show_workbench() {
  if (session_.report()) pages_->setCurrentWidget(workbench_);
}

void Window::refresh() {
  const bool working = pages_->currentWidget() == workbench_;
  const auto enable = [this](const char* name, bool enabled) {
    findChild<QAction*>(name, Qt::FindDirectChildrenOnly)->setEnabled(enabled);
  };
  enable("Workbench", session_.report() != nullptr);
  enable("Undo", working && session_.can_undo());
  enable("Redo", working && session_.can_redo());
  for (const char* name : {"Save", "Save as…"}) enable(name, working && session_.draft().text);
  for (const char* name : {"Copy as command", "Export report…"}) enable(name, working);

  const fs::path& path = session_.draft().path;
  setWindowTitle(!session_.report() ? "joinscope[*]"
                                    : qt(path.empty() ? "untitled" : path.filename().string()) + "[*] — joinscope");
  setWindowModified(session_.unsaved());
  fault_->setVisible(session_.fault().has_value());
  if (const auto& fault = session_.fault()) {
    fault_->setText(fault->message == "cancelled" ? "Cancelled." : qt(to_string(*fault)).left(1000).trimmed());
  }
  list_queries();
}

void Window::list_queries() {
  const ReportPtr& report = session_.report();
  queries_->setVisible(report && report->queries.size() > 1);
  if (!report || session_.query() == nullptr) return;
  if (std::exchange(listed_, report) != report) {
    std::vector<const QueryReport*> ranked;
    for (const QueryReport& query : report->queries) ranked.push_back(&query);
    std::ranges::stable_sort(ranked, std::greater{}, &QueryReport::seconds);
    queries_->clear();
    for (const QueryReport* query : ranked) {
      const std::string end = query->outcome == Outcome::ok ? figure_text(query->seconds, seconds_text)
                                                            : std::string(to_string(query->outcome));
      queries_->addItem(
          qt(fmt::format("Query {} · {} · {}", query->id, end, printable(cut_to_width(query->description, 50)))),
          static_cast<qlonglong>(query->id));
    }
  }
  queries_->setCurrentIndex(queries_->findData(static_cast<qlonglong>(session_.query()->id)));
}

bool Window::save(bool ask) {
  fs::path path = session_.draft().path;
  if (ask || path.empty())
    path = path_of(QFileDialog::getSaveFileName(this, "Save the scenario", QFileInfo(path).filePath(), "*.json"));
  if (path.empty() || !session_.save(path)) return false;
  if (session_.draft().scale != 1)
    QMessageBox::information(this, "joinscope",
                             "Saved, but a scenario holds no data size factor. Copy as command keeps it.");
  remember(session_.draft().path);
  return true;
}

void Window::export_view() {
  QString kind;
  QString name = QFileDialog::getSaveFileName(this, "Export this view", {}, "*.png;;*.svg", &kind);
  if (name.isEmpty()) return;
  if (QFileInfo(name).suffix().isEmpty()) name += kind.mid(1);
  QWidget& shown =
      pages_->currentWidget() == workbench_ ? static_cast<View*>(tabs_->currentWidget())->picture() : *pages_;
  if (!export_picture(shown, name))
    session_.report_fault(fail("cannot write the picture", "choose another folder", {name.toStdString()}).error());
}

void Window::export_report() {
  const QString name = QFileDialog::getSaveFileName(this, "Export the report", "report.html", "*.html");
  if (name.isEmpty()) return;
  const formats::Drawn drawn{session_.report().get(), session_.query()};
  AnswerOptions options{.why = true, .complete = true};
  if (drawn.query != nullptr) options.query = drawn.query->id;
  const Expected<void> written =
      app::write_file(path_of(name), formats::html_page(answer(*drawn.report, options), {&drawn, 1}));
  if (!written) session_.report_fault(written.error());
}

void Window::set_presenting(bool presenting) {
  // A style sheet holds on to the font that it was set with.
  qApp->setStyleSheet({});
  QApplication::setFont(presenting ? styled(usual_font_, 1.4) : usual_font_);
  use_colour_scheme(chosen_scheme());
  menuBar()->setVisible(!presenting);
  tools_->setVisible(!presenting);
  presenting ? showFullScreen() : showNormal();
}

void Window::dragEnterEvent(QDragEnterEvent* event) { event->setAccepted(event->mimeData()->hasUrls()); }

void Window::dropEvent(QDropEvent* event) {
  QStringList names;
  for (const QUrl& url : event->mimeData()->urls()) names << url.toLocalFile();
  open(paths_of(names));
}

void Window::closeEvent(QCloseEvent* event) {
  if (!session_.text_unsaved()) return;
  const auto choice = QMessageBox::question(this, "joinscope", "Save the changes to this scenario?",
                                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  event->setAccepted(choice == QMessageBox::Discard || (choice == QMessageBox::Save && save(false)));
}

}  // namespace joinscope::gui
