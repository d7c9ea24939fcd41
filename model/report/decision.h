#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace joinscope {

enum class DecisionTopic : std::uint8_t { rewrite, join_strategy, exchange, coalesce, skew, local_read, replan };

// Why one of Spark's rules fired, or what stopped it.
struct Decision {
  DecisionTopic topic = DecisionTopic::rewrite;
  std::string rule;     // Spark's name for it: "JoinSelection"
  std::string subject;  // "orders JOIN city on city_id"
  int node = 0;         // the NodeId that it concerns, if any
  bool fired = true;
  bool at_run_time = false;  // decided by AQE
  std::string reason;        // one sentence, with the figures that were compared
};

using DecisionLog = std::vector<Decision>;

}  // namespace joinscope
