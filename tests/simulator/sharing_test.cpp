// The simulator's pools against a solver that keeps every flow, and every pair of hosts, explicitly.
#include <algorithm>
#include <random>

#include "simulator/engine/shared_pool.h"
#include "tests/simulator/fixtures.h"

namespace joinscope::sim {
namespace {

struct ExplicitFlow {
  double start = 0;
  double bytes = 0;
  std::vector<int> resources;
  double end = never;
};

// Max-min fair rates, by filling: the tightest resource fixes the rate of its flows, then the next.
std::vector<double> fair_rates(const std::vector<ExplicitFlow*>& flows, std::vector<double> capacity) {
  std::vector<double> rates(flows.size(), -1);
  while (std::ranges::contains(rates, -1)) {
    std::vector<int> users(capacity.size());
    for (std::size_t i = 0; i < flows.size(); ++i) {
      for (const int resource : flows[i]->resources) users[resource] += rates[i] < 0 ? 1 : 0;
    }
    int tightest = 0;
    double share = never;
    for (int resource = 0; resource < std::ssize(capacity); ++resource) {
      if (users[resource] == 0 || capacity[resource] / users[resource] >= share) continue;
      share = capacity[resource] / users[resource];
      tightest = resource;
    }
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (rates[i] >= 0 || !std::ranges::contains(flows[i]->resources, tightest)) continue;
      rates[i] = share;
      for (const int resource : flows[i]->resources) capacity[resource] -= share;
    }
  }
  return rates;
}

void solve(std::vector<ExplicitFlow>& flows, const std::vector<double>& capacity) {
  for (double now = 0; std::ranges::contains(flows, never, &ExplicitFlow::end);) {
    std::vector<ExplicitFlow*> moving;
    double next = never;
    for (ExplicitFlow& flow : flows) {
      if (flow.start > now) next = std::min(next, flow.start);
      if (flow.start <= now && flow.end == never) moving.push_back(&flow);
    }
    const std::vector<double> rates = fair_rates(moving, capacity);
    for (std::size_t i = 0; i < moving.size(); ++i) next = std::min(next, now + moving[i]->bytes / rates[i]);
    for (std::size_t i = 0; i < moving.size(); ++i) {
      moving[i]->bytes -= rates[i] * (next - now);
      if (moving[i]->bytes < 1e-9) moving[i]->end = next;
    }
    now = next;
  }
}

double between(std::mt19937& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
}

}  // namespace

TEST_CASE("virtual time ends each flow when explicit sharing does") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::vector<ExplicitFlow> flows;
  for (double start = 0; flows.size() < 60; start += between(random, 0, 2)) {
    flows.push_back({.start = start, .bytes = between(random, 1, 200), .resources = {0}});
  }
  std::vector<ExplicitFlow> solved = flows;
  solve(solved, {100});

  SharedPool pool(flows.size(), 100);
  for (int next = 0; next < std::ssize(flows) || !pool.idle();) {
    if (next < std::ssize(flows) && (pool.idle() || flows[next].start < pool.next_end())) {
      pool.join(flows[next].start, next, flows[next].bytes);
      ++next;
    } else {
      CHECK(pool.next_end() == about(solved[pool.next_flow()].end, 1e-6));
      pool.end_next();
    }
  }
}

TEST_CASE("one pool for serving stays close to a flow for every pair of hosts") {
  constexpr int hosts = 5;
  constexpr int tasks = 15;
  for (const double serving : {50.0, 120.0, 1000.0}) {
    for (unsigned seed = 0; seed < 5; ++seed) {
      std::mt19937 random(seed);
      StageWork stage = stage_of(0, tasks, {});
      for (TaskWork& task : stage.tasks) task.shuffle_read_bytes = static_cast<float>(between(random, 500, 2000));
      Hardware hardware = plain_hardware;
      hardware.serving_bytes_per_second = serving;
      const auto result = run_stages({stage}, cluster_with(hosts, tasks / hosts), hardware);

      std::vector<ExplicitFlow> flows;
      for (const TaskSpan& span : result.timeline->tasks) {
        for (int source = 0; source < hosts; ++source) {
          if (source == span.executor) continue;
          flows.push_back({.bytes = stage.tasks[span.index].shuffle_read_bytes / hosts,
                           .resources = {source, hosts + span.executor}});
        }
      }
      std::vector<double> capacity(hosts, serving);
      capacity.insert(capacity.end(), hosts, hardware.network_bytes_per_second);
      solve(flows, capacity);
      const double last = std::ranges::max(flows, {}, &ExplicitFlow::end).end;
      CHECK(result.seconds == about(last, 0.1 * last));
    }
  }
}

}  // namespace joinscope::sim
