#pragma once

#include "codelets/irregular/crossing.hpp"
#include "codelets/irregular/damping.hpp"
#include "codelets/spline/shared_lines.cuh"
#include "codelets/sweep/irregular/pass.hpp"

namespace vlasta::inline codelets {

/// A line of a bundle, in double precision however it is stored.
template <class Real>
struct WideLine {
  static constexpr int burst = 8;
  SharedLineOf<Real> stored;

  __device__ double get(int node) const { return stored.get(node); }
  __device__ void set(int node, double value) const { stored.set(node, static_cast<Real>(value)); }
  __device__ void after_burst() const {}
  static __device__ double filled_with(double value) { return value; }
};

/// What the threads that correct one line share.
struct LineCorrection {
  Crossing crossings[2];
  long long largest;  ///< The bits of a double that is not negative, which keep its order.
};

/// Corrects the interpolated values of a bundle, each thread a segment of one line. All the threads
/// of a block make the same calls, each of which ends with a barrier.
template <class Real>
class SegmentCorrector {
 public:
  __device__ SegmentCorrector(const IrregularPass& pass, SharedLineOf<Real> line,
                              LineCorrection& shared, bool exists, int segment, int segments)
      : axis_(pass.axis),
        line_{{line}, pass.axis},
        shared_(shared),
        segment_(segment),
        segments_(segments) {
    // An odd length spreads the threads over the banks of shared memory.
    const int length = divide_up(axis_.kept.size(), segments) | 1;
    if (exists)
      nodes_ = Range{segment * length, (segment + 1) * length}.overlap({0, axis_.kept.size()});
  }

  __device__ void return_excesses() const {
    if (segment_ == 0 && !nodes_.empty()) {
      shared_.largest = 0;
      for (int side = 0; axis_.has_walls() && side < 2; ++side)
        return_excess(line_, axis_.kept.size(), side, shared_.crossings[side]);
    }
    __syncthreads();
  }

  template <int Order>
  __device__ void damp(double distance) const {
    if (axis_.damped_below == 0) return;
    const bool damps = !nodes_.empty() && distance < axis_.damped_below;
    Surrounded<Order> segment{line_, nodes_, {}};
    for (int apart = 0; damps && apart < Order; ++apart) {
      segment.beside[0][apart] = line_.get(max(nodes_.begin - 1 - apart, 0));
      segment.beside[1][apart] = line_.get(min(nodes_.end + apart, axis_.kept.size() - 1));
    }
    __syncthreads();
    if (damps) damp_shortest_waves<Order>(axis_, segment, nodes_, distance);
    __syncthreads();
  }

  /// For the dips that are left after settling, segments borrow in turn, as on a CPU.
  __device__ void keep_positive(int downstream) const {
    double largest = 0;
    for (int node = nodes_.begin; node < nodes_.end; ++node)
      largest = larger(largest, line_.get(node));
    if (largest > 0) atomicMax(&shared_.largest, __double_as_longlong(largest));
    __syncthreads();
    bool dips = false;
    largest = __longlong_as_double(shared_.largest);
    for (int round = 0; round < dip_rounds; ++round) {
      for (int node = nodes_.begin + wrap(round - nodes_.begin, dip_rounds); node < nodes_.end;
           node += dip_rounds) {
        dips |= settle_dip(line_, axis_.kept.size(), axis_.periodic(), node, largest) < 0;
      }
      __syncthreads();
    }
    for (int turn = 0; __syncthreads_or(dips) != 0 && turn < segments_; ++turn) {
      if (!dips || turn != segment_) continue;
      vlasta::keep_positive(axis_, line_, nodes_, downstream, shared_.crossings[downstream]);
      dips = false;
    }
  }

 private:
  /// The kept nodes, from 0 on.
  struct Results : WideLine<Real> {
    const IrregularAxis& axis;

    __device__ double weight(int node) const { return axis.weight(axis.kept.begin + node); }
  };

  /// A segment, with what lay beside it before other threads changed that.
  template <int Order>
  struct Surrounded {
    Results line;
    Range nodes;
    double beside[2][Order];

    __device__ double get(int node) const {
      if (node < nodes.begin) return beside[0][nodes.begin - 1 - node];
      return node < nodes.end ? line.get(node) : beside[1][node - nodes.end];
    }
    __device__ void set(int node, double value) const { line.set(node, value); }
  };

  const IrregularAxis& axis_;
  Results line_;
  LineCorrection& shared_;
  int segment_;
  int segments_;
  Range nodes_;
};

}  // namespace vlasta::inline codelets
