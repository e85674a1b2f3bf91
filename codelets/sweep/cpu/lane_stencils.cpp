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

/// Gives one lane of a group this stencil, from tap `first` on.
template <class Kind, class Group>
void place(const Kind& stencil, int first, int lane, Group& group) {
  if constexpr (requires { stencil.half; }) {
    put_in_lane(stencil.flux, group.weight + first, lane);
    put_in_lane(stencil.half, group.half + first, lane);
  } else {
    put_in_lane(stencil.weight, group.weight + first, lane);
  }
}

}  // namespace

template <class Real>
void LaneStencils<Real>::assign(const Sweep& sweep, int axis, std::span<const int> items) {
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    constexpr int taps = Kind::taps;
    const auto clear = [&](Group& group, int offset) {
      std::memset(group.weight, 0, sizeof(group.weight[0]) * (taps + 1));
      if (sweep.positive) std::memset(group.half, 0, sizeof(group.half));
      group.offset = offset;
      group.taps = taps;
    };
    const int lanes = static_cast<int>(items.size());
    Kind stencils[lane_block_of<Real>];
    int lowest = INT_MAX;
    for (int lane = 0; lane < lanes; ++lane) {
      stencils[lane] =
          lane > 0 && items[lane] == items[lane - 1]
              ? stencils[lane - 1]
              : Kind::at(sweep.scheme,
                         sweep.axes[axis].foot(sweep.displacement.cells(axis, items[lane])));
      lowest = std::min(lowest, stencils[lane].offset);
    }
    for (count_ = 0; lowest != INT_MAX; ++count_) {
      Group& group = groups_[count_];
      clear(group, std::exchange(lowest, INT_MAX));
      for (int lane = 0; lane < lanes; ++lane) {
        const int skipped = stencils[lane].offset - group.offset;
        if (skipped > 1) lowest = std::min(lowest, stencils[lane].offset);
        if (skipped < 0 || skipped > 1) continue;
        group.taps = std::max(group.taps, taps + skipped);
        place(stencils[lane], skipped, lane, group);
      }
    }
    if (count_ == 1) return;
    clear(lined_up_, 0);
    for (int lane = 0; lane < lane_block_of<Real>; ++lane) {
      offsets_[lane] = lane < lanes ? stencils[lane].offset : groups_[0].offset;
      if (lane < lanes) place(stencils[lane], 0, lane, lined_up_);
    }
  });
}

template class LaneStencils<double>;
template class LaneStencils<float>;

}  // namespace vlasta::inline codelets
