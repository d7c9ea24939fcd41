find_package(LibArchive REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)
find_package(simdjson CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

joinscope_library(formats <nlohmann/json.hpp>)
target_link_libraries(joinscope_formats
  PUBLIC joinscope::model
  PRIVATE LibArchive::LibArchive liblzf::liblzf nlohmann_json::nlohmann_json PkgConfig::lz4 simdjson::simdjson
          Snappy::snappy TBB::tbb zstd::libzstd_shared)
