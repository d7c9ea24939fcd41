#pragma once

#include <algorithm>

#include "simulator/engine/min_tree.h"

namespace joinscope::sim {

// A disk, a link or a set of servers that its flows share equally.
//
// Every flow gets the same service, so one running total stands for all their progress (virtual time): a flow ends
// when the total has grown by its size. A flow that joins or leaves therefore touches no other.
//
// Flows that end before a change must be taken out with `end_next` first.
class SharedPool {
 public:
  SharedPool(std::size_t most_flows, double bytes_per_second)
      : ends_(most_flows), seconds_per_byte_(1 / bytes_per_second), share_(seconds_per_byte_) {}

  // Up to `width` flows each get the full rate; more share that much.
  void widen(double now, double width) {
    advance(now);
    share_ = seconds_per_byte_ / width;
  }
  void join(double now, int flow, double bytes) {
    advance(now);
    ends_.set(flow, served_ + bytes);
    ++flows_;
  }
  void cancel(double now, int flow) {
    advance(now);
    ends_.clear(flow);
    --flows_;
  }
  void end_next() {
    updated_ = next_end();
    served_ = std::max(served_, ends_.least_value());
    ends_.clear(next_flow());
    --flows_;
  }

  bool idle() const { return flows_ == 0; }
  bool carries(int flow) const { return ends_.contains(flow); }
  int next_flow() const { return ends_.least_entry(); }
  double next_end() const { return updated_ + std::max(ends_.least_value() - served_, 0.0) * pace(); }

 private:
  double pace() const { return std::max(seconds_per_byte_, share_ * flows_); }

  // Starting again from 0 keeps the total small, and so precise.
  void advance(double now) {
    served_ = idle() ? 0 : served_ + std::max(now - updated_, 0.0) / pace();
    updated_ = now;
  }

  MinTree ends_;
  double seconds_per_byte_;
  double share_;  // of that, which each flow adds once the pool is full
  double served_ = 0;
  double updated_ = 0;
  int flows_ = 0;
};

}  // namespace joinscope::sim
