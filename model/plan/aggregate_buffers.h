#pragma once

#include <vector>

#include "model/plan/plan.h"

namespace joinscope {

// Spark: aggBufferAttributes. What a partial aggregate writes for one function:
//   count, count_if                 count
//   sum                             sum; for a decimal also isEmpty
//   avg                             sum, count
//   first, last, any_value          value, valueSet
//   max_by, min_by                  value, ordering
//   stddev*, var*                   n, avg, m2 (skewness adds m3; kurtosis m3, m4)
//   covar_*                         n, xAvg, yAvg, ck (corr adds xMk, yMk)
//   approx_count_distinct           52 longs
//   collect_*, percentile*, ...     buf, a serialized object
//   any other                       one value of the result's type
std::vector<Field> buffer_fields(const Expr& function);

// Spark: TypedImperativeAggregate. The buffer is a JVM object, serialized only to be shuffled.
bool has_object_buffer(const Expr& function);

// Spark: AggUtils.createAggregate.
AggregateAlgorithm aggregate_algorithm(const std::vector<AggregateCall>& calls);

}  // namespace joinscope
