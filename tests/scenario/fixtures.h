#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <filesystem>
#include <string>

#include "app/files/files.h"
#include "app/files/scratch_folder.h"
#include "app/scenario/load.h"

namespace joinscope {

// The value of a result that must not be a fault.
template <class T>
T must(Expected<T> result) {
  if (!result) FAIL(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
std::string fault_of(const Expected<T>& result) {
  return result ? "no fault" : to_string(result.error());
}

inline bool within(double found, double wanted, double share) { return std::abs(found - wanted) <= share * wanted; }

// A scenario of one table, t.
inline std::string with_table(const std::string& table) {
  return R"({"sql": "SELECT * FROM t", "tables": {"t": )" + table + "}}";
}

struct DataFolder {
  app::ScratchFolder folder;

  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    must(app::write_file(folder.path() / name, content));
  }
  Expected<Scenario> load(const std::string& text) const { return app::load_scenario_text(text, folder.path()); }
};

}  // namespace joinscope
