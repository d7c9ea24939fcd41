# Gives joinscope::app and the libraries under it. They are static, so what they link must be found too.
include(CMakeFindDependencyMacro)

foreach(package IN ITEMS Arrow ArrowCompute Eigen3 fmt hwy liblzf nlohmann_json Parquet simdjson Snappy TBB zstd)
  find_dependency(${package} CONFIG)
endforeach()
find_dependency(LibArchive)
find_dependency(PkgConfig)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

include("${CMAKE_CURRENT_LIST_DIR}/joinscope-targets.cmake")
