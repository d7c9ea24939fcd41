#pragma once

#include <map>
#include <mutex>
#include <string>

#include "model/estimate/data_model.h"
#include "model/tables/statistics.h"

namespace joinscope {

// Works out each node's rows from the tables' statistics. What it has worked out once serves later plans too, so a
// what-if pays only for what it changes.
class StatisticsModel final : public DataModel {
 public:
  explicit StatisticsModel(Statistics statistics) : statistics_(std::move(statistics)) {}

  RowsPtr derive(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) const override;

 private:
  Statistics statistics_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, RowsPtr> derived_;
};

}  // namespace joinscope
