#include "model/conf/keys.h"

#include <algorithm>
#include <vector>

#include "model/conf/simulation_keys.h"

namespace joinscope {

std::span<const ConfKeyGroup> conf_key_groups() {
  static constexpr auto groups = std::to_array<ConfKeyGroup>({{"Cluster", keys::cluster_keys},
                                                              {"Planner", keys::planner_keys},
                                                              {"Adaptive execution", keys::adaptive_keys},
                                                              {"Limits, memory and shuffle", keys::runtime_keys},
                                                              {"Machines and faults", keys::simulation_keys}});
  return groups;
}

std::span<const ConfKeyInfo* const> all_conf_keys() {
  static const std::vector<const ConfKeyInfo*> all = [] {
    std::vector<const ConfKeyInfo*> found;
    for (const ConfKeyGroup& group : conf_key_groups()) found.append_range(group.keys);
    return found;
  }();
  return all;
}

const ConfKeyInfo* find_conf_key(std::string_view name) {
  const auto all = all_conf_keys();
  const auto found = std::ranges::find(all, name, &ConfKeyInfo::name);
  return found == all.end() ? nullptr : *found;
}

std::string_view default_value(const ConfKeyInfo& key, SparkVersion version) {
  std::string_view value;
  for (const ConfKeyInfo::Default& candidate : key.defaults) {
    if (!candidate.value.empty() && candidate.since <= version) value = candidate.value;
  }
  return value;
}

}  // namespace joinscope
