joinscope_library(simulator)
target_link_libraries(joinscope_simulator PUBLIC joinscope::model)
# Its tests and benchmarks are too slow unoptimized, in any preset.
target_compile_options(joinscope_simulator PRIVATE -O2)
