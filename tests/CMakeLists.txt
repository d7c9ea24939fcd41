find_package(Catch2 3 CONFIG REQUIRED)

# The sources under the current folder as the test program <name>_tests. Further arguments are libraries to link.
function(joinscope_tests name)
  add_executable(${name}_tests)
  joinscope_sources(${name}_tests <catch2/catch_test_macros.hpp>)
  target_link_libraries(${name}_tests PRIVATE Catch2::Catch2WithMain ${ARGN})
  # Tests spend their time in the libraries, so optimizing them would only slow the build.
  target_compile_options(${name}_tests PRIVATE -O0)
  # Tests find their files from the project's root.
  add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
