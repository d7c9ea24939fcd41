#pragma once

#include <cstdint>
#include <map>

#include "model/estimate/data_model.h"
#include "model/lift/evidence.h"

namespace joinscope {

// Which way to settle all that the log leaves open.
enum class Lean : std::uint8_t { light, likely, heavy };

// Measured task time over the model's.
struct Residuals {
  std::map<int, double> by_stage;  // logged stage id
  double overall = 1;              // for work that the logged plan did not have
};

// The data as a log's measurements show it. Both arguments must outlive it.
class LoggedDataModel final : public DataModel {
 public:
  LoggedDataModel(const Evidence& evidence, const Residuals& residuals, Lean lean = Lean::likely, double scale = 1)
      : evidence_(evidence), residuals_(residuals), lean_(lean), scale_(scale) {}

  RowsPtr derive(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) const override;
  double cpu_factor(const Plan& node) const override;

 private:
  double rows_of(const Plan& node, std::span<const RowsPtr> inputs, const Division& division) const;
  double partial_rows(const Plan& node, double input_rows, const Division& division) const;

  const Evidence& evidence_;
  const Residuals& residuals_;
  Lean lean_;
  double scale_;
};

}  // namespace joinscope
