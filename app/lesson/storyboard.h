#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/base/message.h"
#include "model/report/page.h"

// A run on a few rows, as pictures with captions. It says what stands where, and leaves sizes and colours to a painter.
namespace joinscope::app {

// One row. It glides from the previous scene's chip of the same id, or else out of that scene's `sources`.
struct Chip {
  static constexpr int null_colour = -1;

  int id = 0;
  std::string key;                 // empty for a row without one
  std::vector<std::string> cells;  // its other columns
  int colour = 0;                  // the same for equal keys
  std::vector<int> sources;
  std::string tag;      // its partition, just before a shuffle
  bool hidden = false;  // its place is kept for a later scene
  bool faded = false;
  bool marked = false;  // a cursor is on it
};

struct Pile {
  Message heading;
  std::vector<Chip> chips;
  std::size_t more = 0;  // rows that are not shown
  bool is_hash_table = false;
};

// A task, a partition or the driver.
struct TaskBox {
  int id = 0;
  Message title;
  Message load;  // "7 rows"
  std::vector<Pile> piles;
  Tone tone = Tone::plain;
};

using Band = std::vector<TaskBox>;

struct Comparison {
  int from = 0;  // chips
  int to = 0;
  bool matches = false;
};

struct Scene {
  Message title;
  Message caption;
  std::vector<Band> bands;  // from the top
  std::vector<Comparison> comparisons;
};

struct Storyboard {
  std::string name;
  std::string plan;  // as `plan_outline` gives it
  std::vector<Scene> scenes;
  std::size_t still = 0;  // the scene that best stands for them all
};

}  // namespace joinscope::app
