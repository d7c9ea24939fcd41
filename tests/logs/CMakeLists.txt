find_package(LibArchive REQUIRED)

joinscope_tests(logs joinscope::app LibArchive::LibArchive liblzf::liblzf PkgConfig::lz4 Snappy::snappy zstd::libzstd_shared)
