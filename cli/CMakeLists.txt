find_package(CLI11 CONFIG REQUIRED)

add_executable(joinscope)
joinscope_sources(joinscope)
target_link_libraries(joinscope PRIVATE joinscope::app CLI11::CLI11)
target_compile_definitions(joinscope PRIVATE JOINSCOPE_VERSION="${PROJECT_VERSION}")
