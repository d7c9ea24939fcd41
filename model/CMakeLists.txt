find_package(Eigen3 CONFIG REQUIRED)
find_package(liblzf CONFIG REQUIRED GLOBAL)
find_package(Snappy CONFIG REQUIRED GLOBAL)
find_package(zstd CONFIG REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)

joinscope_library(model)
target_link_libraries(joinscope_model PRIVATE Eigen3::Eigen liblzf::liblzf PkgConfig::lz4 Snappy::snappy zstd::libzstd_shared)
