#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/lesson/lesson.h"
#include "model/report/report.h"

namespace joinscope::app {

// The figures of a question's cases, by names such as "shuffled.seconds". Faults are raised as a DiagnosticError.
class LessonFigures {
 public:
  struct Reading {
    Figure number;
    std::string text;
  };

  void add(const std::string& name, const RunReport& report);

  bool has(const std::string& name) const { return readings_.contains(name); }
  Reading read(const std::string& name, const SourceLocation& where) const;

  // The figures with a number that the text names, in its order and without their cases: "seconds".
  std::vector<std::string> amounts_named_in(const std::string& text) const;

  // The text with each "{case.figure}" filled in.
  std::string filled(const formats::LessonText& text) const;

  // Requires "A < B", "A > 2 * B", "A = B" or "A has WORD" to hold.
  void require(const formats::LessonText& claim) const;

 private:
  std::map<std::string, Reading> readings_;
};

}  // namespace joinscope::app
