#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/workbench/draft.h"

namespace joinscope::app {

struct KnobStop {
  std::string value;  // for `changed`
  std::string text;   // for people
};

enum class KnobKind : std::uint8_t { slider, toggle, choice };

// One thing to turn, with the values worth trying.
struct Knob {
  std::string label;
  std::string key;  // for `changed`
  std::vector<KnobStop> stops;
  std::size_t at = 0;
  KnobKind kind = KnobKind::slider;  // a toggle's stops are off and on
};

// The input's own value and the present one are always among a knob's stops.
std::vector<Knob> knobs_of(const Draft& draft, const Evaluation& evaluation);

// One answer of a sweep. With no seconds, the setting was refused.
struct KnobPoint {
  Figure seconds;
  Outcome outcome = Outcome::ok;
  std::string joins;  // the strategies, which tell where the plan flips
  std::string summary;
};

// An answer for each stop of `across`, in a row for each stop of `down`, if there is one.
Expected<std::vector<KnobPoint>> sweep_knobs(const Draft& draft, Loaded loaded, const Knob& across,
                                             const std::optional<Knob>& down, std::int64_t query, const Job& job);

// "2 BroadcastHashJoin, SortMergeJoin (skew split)"
std::string strategies_text(const QueryReport& query);

}  // namespace joinscope::app
