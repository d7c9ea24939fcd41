#include "gui/lessons/lesson_words.h"

#include <map>

#include "gui/kit/theme.h"

namespace joinscope::gui {

std::string lesson_text(std::string_view english) {
  return QCoreApplication::translate("lessons", std::string(english).c_str()).toStdString();
}

QString with_figures(const std::string& text) { return with_counts_in_words(qt(text)); }

QString figure_heading(const std::string& figure) {
  static const std::map<std::string, const char*> headings{
      {"seconds", QT_TRANSLATE_NOOP("joinscope", "Time")},
      {"longest_task", QT_TRANSLATE_NOOP("joinscope", "Longest task")},
      {"median_task", QT_TRANSLATE_NOOP("joinscope", "Median task")},
      {"busiest_task_rows", QT_TRANSLATE_NOOP("joinscope", "Most rows shuffled to a task")},
      {"rows", QT_TRANSLATE_NOOP("joinscope", "Rows out")},
      {"executors", QT_TRANSLATE_NOOP("joinscope", "Executors")},
      {"join_rows", QT_TRANSLATE_NOOP("joinscope", "Rows of the join")},
      {"comparisons", QT_TRANSLATE_NOOP("joinscope", "Comparisons")},
      {"skew_splits", QT_TRANSLATE_NOOP("joinscope", "Joins that AQE splits")},
      {"shuffled_rows", QT_TRANSLATE_NOOP("joinscope", "Shuffled rows")},
      {"partitions", QT_TRANSLATE_NOOP("joinscope", "Partitions")},
      {"reducers", QT_TRANSLATE_NOOP("joinscope", "Tasks after the shuffle")},
      {"collected", QT_TRANSLATE_NOOP("joinscope", "Collected")},
      {"built", QT_TRANSLATE_NOOP("joinscope", "Built table")},
      {"executor_copy", QT_TRANSLATE_NOOP("joinscope", "Copy on each executor")},
      {"shuffles", QT_TRANSLATE_NOOP("joinscope", "Shuffles")},
      {"shuffled", QT_TRANSLATE_NOOP("joinscope", "Shuffled (compressed)")},
      {"spill", QT_TRANSLATE_NOOP("joinscope", "Spill")},
      {"files", QT_TRANSLATE_NOOP("joinscope", "Files written")},
      {"broadcasts", QT_TRANSLATE_NOOP("joinscope", "Number of broadcasts")},
      {"estimate", QT_TRANSLATE_NOOP("joinscope", "Spark's estimate")},
      {"driver_peak", QT_TRANSLATE_NOOP("joinscope", "Peak on the driver")},
      {"cluster_copies", QT_TRANSLATE_NOOP("joinscope", "Copies on all executors")}};
  return headings.contains(figure) ? Tr::tr(headings.at(figure)) : qt(figure).replace('_', ' ');
}

}  // namespace joinscope::gui
