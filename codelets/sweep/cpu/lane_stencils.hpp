#pragma once

#include <span>

#include "codelets/common/simd.hpp"
#include "codelets/limiter/positive_stencil.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// The stencils of a block of lines that lie side by side in the lanes of vectors. Lines whose feet
/// are at most a cell apart form a group and share one stencil, a tap wider if need be; it has zero
/// weights for the other lines. A smooth field makes one group.
template <class Real>
class LaneStencils {
 public:
  struct Group {
    alignas(64) Real weight[max_taps + 1][lane_block_of<Real>];
    int offset;
    int taps;
    /// In a positive sweep, `weight` has those of the fluxes, and this those of the halves.
    alignas(64) Real half[2 * max_bands + 3][lane_block_of<Real>];

    /// A vector of that PositiveStencil's lanes.
    template <class Positive>
    Positive positive_at(int lane) const {
      Positive stencil{offset, {}, {}};
      const auto fetch_lanes = [lane]<class Vector, int Taps>(const auto& rows, Vector(&to)[Taps]) {
        VLASTA_UNROLL
        for (int tap = 0; tap < Taps; ++tap) to[tap] = load<Vector>(&rows[tap][lane]);
      };
      fetch_lanes(half, stencil.half);
      fetch_lanes(weight, stencil.flux);
      return stencil;
    }

    /// Makes `Count` neighbouring nodes at once, so that they share their loads. `source(i)` and
    /// `target(i)` give the lanes of a node, counted from the first tap and the first result.
    template <int Taps, int Count, class Vector, class Source, class Target>
    void apply(const Source& source, const Target& target, bool accumulate) const {
      for (int lane = 0; lane < lane_block_of<Real>; lane += lanes_of<Vector>) {
        Stencil<Taps, Vector> stencil{offset, {}};
        VLASTA_UNROLL
        for (int tap = 0; tap < Taps; ++tap) stencil.weight[tap] = load<Vector>(&weight[tap][lane]);
        Vector results[Count];
        VLASTA_UNROLL
        for (int node = 0; node < Count; ++node) {
          results[node] =
              stencil.apply([&](int tap) { return load<Vector>(source(node + tap) + lane); });
        }
        VLASTA_UNROLL
        for (int node = 0; node < Count; ++node) {
          Real* to = target(node) + lane;
          store(to, accumulate ? results[node] + load<Vector>(to) : results[node]);
        }
      }
    }
  };

  /// One lane for each of `items`; the lanes after them come out as zeros. Only a shear needs its
  /// `line`.
  void assign(const Sweep& sweep, int stage, std::span<const int> items, int line = 0);
  std::span<const Group> groups() const { return {groups_, static_cast<std::size_t>(count_)}; }

  /// With this many groups it is quicker to line the lanes up, and then apply one stencil.
  bool is_scattered() const { return count_ >= 4; }
  /// Each lane's weights from the first tap on, and its offset.
  const Group& lined_up() const { return lined_up_; }
  int offset_of(int lane) const { return offsets_[lane]; }

 private:
  void line_up(const Sweep& sweep, int stage, std::span<const int> items, int line);

  int count_;
  int offsets_[lane_block_of<Real>];
  Group lined_up_;
  Group groups_[lane_block_of<Real>];
};

/// Calls `action.operator()<Taps>()` for the width of a group.
template <int Taps = 4, class Action>
void with_group_taps(int taps, const Action& action) {
  if constexpr (Taps <= max_taps) {
    if (taps > Taps) return with_group_taps<Taps + 1>(taps, action);
  }
  action.template operator()<Taps>();
}

}  // namespace vlasta::inline codelets
