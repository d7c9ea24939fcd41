# Boost.Graph is only headers, and their package has no CMake file.
find_path(BOOST_GRAPH_INCLUDE_DIR boost/graph/graph_traits.hpp REQUIRED)

joinscope_library(simulator)
target_include_directories(joinscope_simulator SYSTEM PRIVATE "${BOOST_GRAPH_INCLUDE_DIR}")
target_link_libraries(joinscope_simulator PUBLIC joinscope::model)
# Its tests and benchmarks are too slow unoptimized, in any preset.
target_compile_options(joinscope_simulator PRIVATE -O2)
