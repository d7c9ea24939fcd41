#pragma once

#include <vector>

#include "app/tune/workbench.h"

namespace joinscope::app {

// Its time, raised a little for each setting and hint and more for each rewrite, so that of two changes that gain about
// as much the smaller wins. A failing run is worse than any other.
double demerit(const Candidate& candidate);

// Greedy descent from the baseline, over safe candidates only. Gives every safe one that it stood on or looked at
// closely, in no order.
std::vector<Candidate> search(Workbench& bench, const Job& job);

}  // namespace joinscope::app
