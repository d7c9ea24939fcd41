#include "executor/arrow_module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

namespace joinscope::exec {

const ArrowModule& arrow_module() {
  static const auto* const loaded = [] {
    const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("joinscope-arrow.so");
    void* module = dlopen(path.c_str(), RTLD_LAZY);
    if (const void* table = module ? dlsym(module, "joinscope_arrow_module") : nullptr)
      return static_cast<const ArrowModule*>(table);
    fmt::print(stderr, "error: {}\n  help: keep joinscope-arrow.so beside the program\n", dlerror());
    std::_Exit(127);
  }();
  return *loaded;
}

}  // namespace joinscope::exec
