#include "codelets/sweep/cpu/lane_stencils.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

namespace vlasta {

template <class Real>
void LaneStencils<Real>::assign(const Sweep& sweep, int axis, std::span<const int> items) {
  with_taps(sweep.scheme, [&]<int Taps>() {
    const int lanes = static_cast<int>(items.size());
    Stencil<Taps, Real> stencils[lane_block_of<Real>];
    int lowest = INT_MAX;
    for (int lane = 0; lane < lanes; ++lane) {
      stencils[lane] = lane > 0 && items[lane] == items[lane - 1]
                           ? stencils[lane - 1]
                           : sweep.axes[axis].template stencil<Taps, Real>(
                                 sweep.scheme, sweep.displacement.cells(axis, items[lane]));
      lowest = std::min(lowest, stencils[lane].offset);
    }
    for (count_ = 0; lowest != INT_MAX; ++count_) {
      Group& group = groups_[count_];
      std::memset(group.weight, 0, sizeof(group.weight[0]) * (Taps + 1));
      group.offset = std::exchange(lowest, INT_MAX);
      group.taps = Taps;
      for (int lane = 0; lane < lanes; ++lane) {
        const int skipped = stencils[lane].offset - group.offset;
        if (skipped > 1) lowest = std::min(lowest, stencils[lane].offset);
        if (skipped < 0 || skipped > 1) continue;
        group.taps = std::max(group.taps, Taps + skipped);
        for (int tap = 0; tap < Taps; ++tap) {
          group.weight[skipped + tap][lane] = stencils[lane].weight[tap];
        }
      }
    }
    if (count_ == 1) return;
    lined_up_ = {{}, 0, Taps};
    for (int lane = 0; lane < lane_block_of<Real>; ++lane) {
      offsets_[lane] = lane < lanes ? stencils[lane].offset : groups_[0].offset;
      for (int tap = 0; lane < lanes && tap < Taps; ++tap)
        lined_up_.weight[tap][lane] = stencils[lane].weight[tap];
    }
  });
}

template class LaneStencils<double>;
template class LaneStencils<float>;

}  // namespace vlasta
