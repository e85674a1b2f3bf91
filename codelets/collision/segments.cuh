#pragma once

#include <cuda_pipeline.h>

#include "codelets/collision/collide.hpp"
#include "codelets/collision/partners.cuh"

namespace vlasta::inline codelets {

/// How lines are shared out. A thread takes one segment at one item, neighbouring threads take a
/// group of `lanes` neighbouring items, and a line goes through a cluster of `blocks` blocks.
struct Split {
  static constexpr int table_size = segment_nodes * NodeTable::fields;
  /// Puts the tables of a warp's segments in different banks.
  static constexpr int table_pitch = table_size + 2;
  static constexpr int slow_pitch = segment_nodes + 2;

  int axis = 0;
  int lanes = 1;
  int threads = warp;
  int blocks = 1;
  int groups = 1;
  int clusters = 1;  ///< They take the groups in turn.
  int chunks = 1;    ///< Of lines.

  VLASTA_FORMULA int table_values() const { return threads / lanes * table_pitch; }
  std::size_t shared_bytes() const {
    return sizeof(double) * (table_values() + threads * slow_pitch) + sizeof(Partners::Mailbox);
  }
};

/// A Team of one thread, which keeps a segment of each line in registers.
template <class Real>
class Segment : public Partners {
 public:
  using Value = double;
  using Array = std::array<double, segment_nodes>;
  using SlowArray = double*;
  static constexpr bool is_split = true;

  struct Line {
    const Segment& team;
    int first_point;
    Real* first;  ///< Null if the segment lies in several tiles.

    /// Calls `action(node, address)` for the nodes that exist.
    template <class Action>
    __device__ void visit(const Action& action) const {
      if (first != nullptr && team.holds(segment_nodes - 1)) {
        team.each([&](int node) { action(node, first + node * team.step_); });
      } else if (first != nullptr) {
        team.each([&](int node) {
          if (team.holds(node)) action(node, first + node * team.step_);
        });
      } else {
        team.each([&](int node) {
          if (team.holds(node))
            action(node, team.strip_.at(first_point + node * team.axis_.stride) + team.item);
        });
      }
    }
    template <class Action>
    __device__ void read(Array& f, const Action& action) const {
      f = {};
      visit([&](int node, const Real* address) { f[node] = __ldcg(address); });
      team.each(action);
    }
    template <class Action>
    __device__ void write(Array& f, const Action& value) const {
      team.each([&](int node) { f[node] = value(node); });
      visit([&](int node, Real* address) { store_to_global(address, static_cast<Real>(f[node])); });
    }
  };

  /// `shared` has the split's `shared_bytes`.
  __device__ Segment(const Collision& collision, const StripOf<Real>& strip, const Split& split,
                     double* shared)
      : Partners(split.lanes, split.blocks, *reinterpret_cast<Mailbox*>(shared)),
        lines(even_part(collision.lines(split.axis), split.chunks, static_cast<int>(blockIdx.y))),
        strip_(strip),
        split_(split),
        axis_(collision.axes[split.axis]),
        step_(axis_.stride * strip.point_step) {
    double* tables = shared + sizeof(Mailbox) / sizeof(double);
    const int thread = static_cast<int>(threadIdx.x);
    const int segments = split.threads / split.lanes;
    // From global memory, these would have to wait behind the stream of f.
    for (int at = 2 * thread; at < segments * Split::table_size; at += 2 * split.threads) {
      const int own = at / Split::table_size;
      const int segment = min(block() * segments + own, axis_.segments - 1);
      __pipeline_memcpy_async(tables + own * Split::table_pitch + at % Split::table_size,
                              axis_.nodes(collision.tables).first + segment * Split::table_size +
                                  at % Split::table_size,
                              2 * sizeof(double));
    }
    __pipeline_commit();
    nodes = {tables + thread / split.lanes * Split::table_pitch};
    slow_ = tables + split.table_values() + thread * Split::slow_pitch;
    first_node = (block() * segments + thread / split.lanes) * segment_nodes;
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ void turn_to(int group) {
    item = group * split_.lanes + lane();
    count_ = item < strip_.batch ? min(axis_.points - first_node, segment_nodes) : 0;
    item = min(item, strip_.batch - 1);
  }

  __device__ bool holds(int node) const { return node < count_; }
  __device__ Array array(int /*slot*/) const { return {}; }
  __device__ SlowArray slow_array(int /*slot*/) const { return slow_; }

  /// Starts fetching the one that comes next.
  __device__ Line line(int index) const {
    const bool is_last = index + 1 == lines.end;
    const int items_ahead = is_last ? split_.clusters * split_.lanes : 0;
    const Real* next = locate(is_last ? lines.begin : index + 1).first;
    if (next != nullptr && item + items_ahead < strip_.batch) {
      for (int node = lane(); holds(node); node += split_.lanes)
        prefetch_to_l2(next + items_ahead + node * step_);
    }
    return locate(index);
  }

  template <class... Actions>
  __device__ void each(const Actions&... actions) const {
    const auto for_all = [](const auto& action) {
      VLASTA_UNROLL
      for (int node = 0; node < segment_nodes; ++node) action(node);
    };
    (for_all(actions), ...);
  }
  template <class Action>
  __device__ void each_downwards(const Action& action) const {
    VLASTA_UNROLL
    for (int node = segment_nodes - 1; node >= 0; --node) action(node);
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  NodeTable nodes{};
  Range lines;
  int item = 0;
  int first_node = 0;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  __device__ Line locate(int index) const {
    const int first = axis_.first_point_of(index) + first_node * axis_.stride;
    const int tile = strip_.tile_of(first);
    const bool is_whole = first + (count_ - 1) * axis_.stride < strip_.first_point[tile + 1];
    Real* values = strip_.values[tile] + (first - strip_.first_point[tile]) * strip_.point_step;
    return {*this, first, is_whole ? values + item : nullptr};
  }

  const StripOf<Real>& strip_;
  const Split& split_;
  const CollisionAxis& axis_;
  std::int64_t step_;
  double* slow_ = nullptr;
  int count_ = 0;
};

}  // namespace vlasta::inline codelets
