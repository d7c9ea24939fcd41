set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(fmt CONFIG REQUIRED GLOBAL)

# Gives a target every source under the current folder, and the project's warnings.
#
# A unity build compiles each topic subfolder as one unit, which keeps a cold build and clang-tidy short. File-local
# names must therefore differ within a subfolder. Other builds precompile the common headers instead.
function(joinscope_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH topic)
    string(MAKE_C_IDENTIFIER "${target}_${topic}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <expected> <filesystem> <functional> <map> <memory>
      <optional> <ranges> <set> <span> <stop_token> <string> <unordered_map> <variant> <vector> <fmt/format.h>
      <fmt/ranges.h> ${ARGN})
  endif()
endfunction()

# One code folder as the library joinscope::<name>. Further arguments are heavy headers to precompile.
function(joinscope_library name)
  add_library(joinscope_${name} STATIC)
  add_library(joinscope::${name} ALIAS joinscope_${name})
  joinscope_sources(joinscope_${name} ${ARGN})
endfunction()
