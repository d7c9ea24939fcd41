find_package(TBB CONFIG REQUIRED)

joinscope_library(app)
target_link_libraries(joinscope_app PUBLIC joinscope::executor joinscope::formats joinscope::simulator PRIVATE TBB::tbb)
