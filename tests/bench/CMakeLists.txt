# Not part of `all`: only `./dev bench` needs it.
add_executable(joinscope_bench EXCLUDE_FROM_ALL)
joinscope_sources(joinscope_bench)
target_link_libraries(joinscope_bench PRIVATE joinscope::app)
target_compile_options(joinscope_bench PRIVATE -O2)
