#include "codelets/sweep/cpu/lane_stencils.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

namespace vlasta::inline codelets {
namespace {

template <class Real, std::size_t Taps, std::size_t Lanes>
void put_in_lane(const Real (&weights)[Taps], Real (*rows)[Lanes], int lane) {
  for (std::size_t tap = 0; tap < Taps; ++tap) rows[tap][lane] = weights[tap];
}

/// Gives the lanes that have `skipped` 0 or 1 taps their rows from there on, and the others zeros.
template <class Real, std::size_t Lanes>
void spread(const Real (*from)[Lanes], int rows, const Real* skipped, Real (*to)[Lanes]) {
  with_simd<Real>([=]<class Vector>() {
    for (std::size_t lane = 0; lane < Lanes; lane += lanes_of<Vector>) {
      const auto skips = load<Vector>(skipped + lane);
      Vector earlier{};
      for (int row = 0; row < rows; ++row) {
        const auto own = load<Vector>(&from[row][lane]);
        store(&to[row][lane], skips == 0 ? own : (skips == 1 ? earlier : Vector{}));
        earlier = own;
      }
    }
  });
}

}  // namespace

template <class Real>
void LaneStencils<Real>::line_up(const Sweep& sweep, int stage, std::span<const int> items,
                                 int line) {
  const SweptAxis& axis = sweep.axes[sweep.axis_of(stage)];
  const int lanes = static_cast<int>(items.size());
  const auto foot_of = [&](int lane) { return axis.foot(sweep.cells(stage, items[lane], line)); };
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    lined_up_.offset = 0;
    lined_up_.taps = Kind::taps;
    std::memset(lined_up_.weight, 0, sizeof(lined_up_.weight[0]) * (Kind::taps + 1));
    if constexpr (requires(Kind stencil) { stencil.half; }) {
      std::memset(lined_up_.half, 0, sizeof(lined_up_.half));
      Kind stencil{};
      for (int lane = 0; lane < lanes; ++lane) {
        if (lane == 0 || items[lane] != items[lane - 1])
          stencil = Kind::at(sweep.scheme, foot_of(lane));
        offsets_[lane] = stencil.offset;
        put_in_lane(stencil.flux, lined_up_.weight, lane);
        put_in_lane(stencil.half, lined_up_.half, lane);
      }
    } else {
      with_simd([&]<class Vector>() {
        double fractions[lane_block_of<Real>] = {};
        double is_used[lane_block_of<Real>] = {};
        // A local array, since a store to a member might change the sweep, for all the compiler
        // knows.
        int offsets[lane_block_of<Real>] = {};
        for (int lane = 0; lane < lanes; ++lane) {
          const Foot foot = foot_of(lane);
          offsets[lane] = first_tap<Kind::taps>(foot);
          fractions[lane] = foot.fraction;
          is_used[lane] = 1;
        }
        std::ranges::copy(offsets, offsets_);
        for (int lane = 0; lane < lanes; lane += lanes_of<Vector>) {
          Vector weights[Kind::taps];
          weigh_taps<Kind::taps, Real>(sweep.scheme, load<Vector>(fractions + lane), weights);
          VLASTA_UNROLL
          for (int tap = 0; tap < Kind::taps; ++tap)
            store(&lined_up_.weight[tap][lane], weights[tap] * load<Vector>(is_used + lane));
        }
      });
    }
  });
}

template <class Real>
void LaneStencils<Real>::assign(const Sweep& sweep, int stage, std::span<const int> items,
                                int line) {
  line_up(sweep, stage, items, line);
  int lowest = *std::min_element(offsets_, offsets_ + items.size());
  std::fill(offsets_ + items.size(), std::end(offsets_), lowest);
  for (count_ = 0; lowest != INT_MAX; ++count_) {
    Group& group = groups_[count_];
    group.offset = std::exchange(lowest, INT_MAX);
    Real skipped[lane_block_of<Real>];
    int is_wider = 0;
    for (int lane = 0; lane < lane_block_of<Real>; ++lane) {
      const int skips = offsets_[lane] - group.offset;
      skipped[lane] = static_cast<Real>(skips);
      is_wider |= skips == 1 ? 1 : 0;
      lowest = std::min(lowest, skips > 1 ? offsets_[lane] : INT_MAX);
    }
    group.taps = lined_up_.taps + is_wider;
    spread(lined_up_.weight, lined_up_.taps + 1, skipped, group.weight);
    if (sweep.positive) spread(lined_up_.half, std::size(group.half), skipped, group.half);
  }
}

template class LaneStencils<double>;
template class LaneStencils<float>;

}  // namespace vlasta::inline codelets
