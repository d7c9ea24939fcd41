find_package(TBB CONFIG REQUIRED)

joinscope_library(app)
target_link_libraries(joinscope_app PUBLIC joinscope::executor joinscope::formats joinscope::simulator PRIVATE TBB::tbb)

# The default calibration is built into the program as a string.
file(READ calibrate/default.json default_calibration)
file(CONFIGURE OUTPUT default_calibration.inc CONTENT "R\"json(@default_calibration@)json\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS calibrate/default.json)
target_include_directories(joinscope_app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# So is the PySpark job.
file(READ spark/job.py spark_job)
file(CONFIGURE OUTPUT spark_job.inc CONTENT "R\"python(@spark_job@)python\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS spark/job.py)
