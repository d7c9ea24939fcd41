#pragma once

#include <map>
#include <string>

#include "formats/lesson/lesson.h"
#include "model/report/report.h"

namespace joinscope::app {

// The figures of a question's cases, by names such as "shuffled.seconds". Faults are raised as a DiagnosticError.
class LessonFigures {
 public:
  void add(const std::string& name, const RunReport& report);

  // The text with each "{case.figure}" filled in.
  std::string filled(const formats::LessonText& text) const;

  // Requires "A < B", "A > 2 * B", "A = B" or "A has WORD" to hold.
  void require(const formats::LessonText& claim) const;

 private:
  struct Reading {
    Figure number;
    std::string text;
  };
  Reading read(const std::string& name, const SourceLocation& where) const;

  std::map<std::string, Reading> readings_;
};

}  // namespace joinscope::app
