#pragma once

#include <functional>
#include <span>

#include "executor/vector/vector.h"

namespace joinscope::exec {

// One call of a function that is null wherever an argument is.
struct KernelCall {
  std::span<const Vector> args;  // flat
  const std::uint8_t* nulls;     // rows whose result is ignored; may be absent
  std::size_t rows;
  void* out;
};

// A kernel covers the ordinary values only. It returns false on meeting an overflow, a zero divisor or the like, and
// the model's evaluator, which alone knows what Spark does then, takes the batch.
using Kernel = std::function<bool(const KernelCall&)>;

// Empty if the call or cast has none.
Kernel find_kernel(const Expr& expr);

}  // namespace joinscope::exec
