find_package(Arrow CONFIG REQUIRED)
find_package(ArrowCompute CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

joinscope_library(executor <arrow/api.h>)
target_link_libraries(joinscope_executor
  PUBLIC joinscope::model
  PRIVATE Arrow::arrow_shared ArrowCompute::arrow_compute_shared Parquet::parquet_shared hwy::hwy
          hwy::hwy_contrib simdjson::simdjson TBB::tbb)
# Its tests and benchmarks are too slow unoptimized, in any preset. Its loops need -O3 to be vectorized, and they move
# values of several types as plain words.
target_compile_options(joinscope_executor PRIVATE -O3 -fno-strict-aliasing)
