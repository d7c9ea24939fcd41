#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <map>
#include <ranges>
#include <vector>

#include "model/base/diagnostic.h"
#include "tests/bench/bench.h"

namespace joinscope::bench {
namespace {

struct Registered {
  std::string_view summary;
  void (*run)() = nullptr;
};

std::map<std::string_view, Registered>& registry() {
  static std::map<std::string_view, Registered> benchmarks;
  return benchmarks;
}

std::string_view running_benchmark;  // the benchmark of this process

void print_figure(std::string_view name, double value, std::string_view unit, std::string_view remark) {
  fmt::println("  {:<52} {:>10.4g} {:<10} {}", name, value, unit, remark);
}

// judge.py compares these with the recorded figures.
void keep_figure(std::string_view name, double value, std::string_view unit, std::string_view better, double goal) {
  print_figure(name, value, unit, fmt::format("goal: {:.4g} or {}", goal, better));
  if (const char* figures = std::getenv("JOINSCOPE_BENCH_FIGURES")) {
    std::ofstream(figures, std::ios::app)
        << fmt::format("{}: {}\t{}\t{}\t{}\t{}\n", running_benchmark, name, value, unit, better, goal);
  }
}

bool runs_in_own_process(const Registered& benchmark) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const auto ran = caught(benchmark.run);
    if (!ran) fmt::println("  {}", to_string(ran.error()));
    figure("peak memory", peak_megabytes(), "MB");
    std::fflush(stdout);
    _exit(ran ? 0 : 1);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

Benchmark::Benchmark(std::string_view name, std::string_view summary, void (*run)()) {
  registry()[name] = {summary, run};
}

double best_seconds(int runs, const std::function<void()>& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

std::vector<std::filesystem::path> given_inputs() {
  const char* listed = std::getenv("JOINSCOPE_BENCH_INPUTS");
  std::vector<std::filesystem::path> paths;
  for (const auto path : std::views::split(std::string_view(listed != nullptr ? listed : ""), ':'))
    paths.emplace_back(std::string_view(path));
  return paths;
}

void figure(std::string_view name, double value, std::string_view unit) { print_figure(name, value, unit, ""); }

void at_most(std::string_view name, double value, double goal, std::string_view unit) {
  keep_figure(name, value, unit, "lower", goal);
}

void at_least(std::string_view name, double value, double goal, std::string_view unit) {
  keep_figure(name, value, unit, "higher", goal);
}

}  // namespace joinscope::bench

int main(int argc, char** argv) {
  const auto& benchmarks = joinscope::bench::registry();
  const std::vector<std::string_view> names(argv + 1, argv + argc);
  for (const std::string_view name : names) {
    if (benchmarks.contains(name)) continue;
    fmt::println(stderr, "no benchmark is named \"{}\"; there are:", name);
    for (const auto& [known, benchmark] : benchmarks) fmt::println(stderr, "  {:<12} {}", known, benchmark.summary);
    return 2;
  }
  bool passed = true;
  for (const auto& [name, benchmark] : benchmarks) {
    if (!names.empty() && !std::ranges::contains(names, name)) continue;
    fmt::println("{}: {}", name, benchmark.summary);
    joinscope::bench::running_benchmark = name;
    passed = joinscope::bench::runs_in_own_process(benchmark) && passed;
  }
  return passed ? 0 : 1;
}
