#pragma once

#include <algorithm>

#include "simulator/engine/min_tree.h"

namespace joinscope::sim {

// A disk, a link or a set of servers that its flows share equally.
//
// Every flow gets the same service, so one running total stands for all their progress (virtual time): a flow ends
// when the total has grown by its size. A flow that joins or leaves therefore touches no other.
class SharedPool {
 public:
  SharedPool(std::size_t most_flows, double bytes_per_second) : ends_(most_flows), rate_(bytes_per_second) {}

  // Up to `width` flows each get the full rate; more share that much.
  void widen(double now, double width) {
    advance(now);
    width_ = width;
    reshare();
  }
  void join(double now, int flow, double bytes) {
    advance(now);
    ends_.set(flow, served_ + bytes);
    ++flows_;
    reshare();
  }
  void leave(double now, int flow) {
    advance(now);
    ends_.clear(flow);
    if (--flows_ == 0) served_ = 0;  // keeps the total small, and so precise
    reshare();
  }

  bool idle() const { return flows_ == 0; }
  bool carries(int flow) const { return ends_.contains(flow); }
  int next_flow() const { return ends_.least_entry(); }
  double next_end() const { return updated_ + std::max(ends_.least_value() - served_, 0.0) / speed_; }

 private:
  void advance(double now) {
    served_ += (now - updated_) * speed_;
    updated_ = now;
  }
  void reshare() { speed_ = flows_ == 0 ? 0 : rate_ * width_ / std::max<double>(flows_, width_); }

  MinTree ends_;
  double rate_;
  double width_ = 1;
  double speed_ = 0;  // of each flow
  double served_ = 0;
  double updated_ = 0;
  int flows_ = 0;
};

}  // namespace joinscope::sim
