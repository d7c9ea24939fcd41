#pragma once

#include "executor/profile/survey.h"

// From samples and counts to statistics.
namespace joinscope::exec {

// Each column, then each group that is not cast.
TableStatistics summarize_table(const TableSurvey& survey, const TableScan& scan);

struct JoinedKey {
  const Table& table;
  const KeySurvey& compared;    // as the join sees it
  const KeyStatistics& stored;  // before any cast
  double table_rows = 0;
};

KeyOverlap summarize_overlap(const JoinedKey& left, const JoinedKey& right);

// The numbers of the rows of `side` that the heaviest keys of `other` join to, if its key is about unique.
std::vector<std::int64_t> partner_rows(const JoinedKey& side, const JoinedKey& other,
                                       const std::vector<KeyHash>& sampled);

}  // namespace joinscope::exec
