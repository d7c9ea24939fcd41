#pragma once

#include <span>
#include <vector>

#include "model/cost/hardware.h"
#include "simulator/engine/executors.h"
#include "simulator/engine/shared_pool.h"

namespace joinscope::sim {

// Everything that moves bytes: storage, the shuffle servers, and each host's disk and inbound link.
// A flow is known by its pool and by the slot of the task that it belongs to.
class Fabric {
 public:
  static constexpr int storage = 0;
  static constexpr int serving = 1;
  static constexpr int disk(int host) { return 2 + 2 * host; }
  static constexpr int link(int host) { return 3 + 2 * host; }

  Fabric(std::span<const Host> hosts, int slots, const Hardware& hardware) : ends_(2 + 2 * hosts.size()) {
    pools_.reserve(2 + 2 * hosts.size());
    pools_.push_back({SharedPool(slots, hardware.storage_bytes_per_second), 0});
    pools_.push_back({SharedPool(slots, hardware.serving_bytes_per_second), 0});
    for (const Host& host : hosts) {
      pools_.push_back({SharedPool(host.slots, hardware.disk_bytes_per_second), host.first_slot});
      pools_.push_back({SharedPool(host.slots, hardware.network_bytes_per_second), host.first_slot});
    }
  }

  void set_serving_hosts(double now, double hosts) {
    pools_[serving].shared.widen(now, hosts);
    reschedule(serving);
  }

  // Returns the number of flows started, which is 0 if there is nothing to move.
  int start(double now, int pool, int slot, double bytes) {
    if (bytes <= 0) return 0;
    pools_[pool].shared.join(now, slot - pools_[pool].first_slot, bytes);
    reschedule(pool);
    return 1;
  }

  void cancel(double now, int host, int slot) {
    for (const int pool : {storage, serving, disk(host), link(host)}) {
      if (pools_[pool].shared.carries(slot - pools_[pool].first_slot)) stop(now, pool, slot);
    }
  }

  double next_end() const { return ends_.empty() ? never : ends_.least_value(); }

  struct Flow {
    int pool = 0;
    int slot = 0;
  };
  Flow end_next(double now) {
    const int pool = ends_.least_entry();
    const int slot = pools_[pool].first_slot + pools_[pool].shared.next_flow();
    stop(now, pool, slot);
    return {pool, slot};
  }

 private:
  struct Pool {
    SharedPool shared;
    int first_slot = 0;
  };

  void stop(double now, int pool, int slot) {
    pools_[pool].shared.leave(now, slot - pools_[pool].first_slot);
    reschedule(pool);
  }
  void reschedule(int pool) {
    const SharedPool& shared = pools_[pool].shared;
    if (shared.idle()) {
      ends_.clear(pool);
    } else {
      ends_.set(pool, shared.next_end());
    }
  }

  std::vector<Pool> pools_;
  MinTree ends_;
};

}  // namespace joinscope::sim
