#include "codelets/sweep/sweep.hpp"

#include "codelets/common/simd.hpp"
#include "codelets/sweep/cpu/passes.hpp"

namespace vlasta {

void sweep(Cpu& device, const Sweep& sweep, const Strip& strip, SweepSums sums) {
  const FlushDenormals flushing;
  if (sums.outflow != nullptr && sweep.swept.begin == 0)
    std::fill_n(sums.outflow, strip.batch, 0.0);
  if (strip.points_are_contiguous()) {
    sweep_items(device, sweep, strip, sums);
  } else {
    sweep_panels(device, sweep, strip, sums.outflow);
  }
}

std::size_t cpu_sweep_scratch(const Sweep& sweep, const StripShape& strip) {
  return strip.point_step == 1 ? items_scratch(sweep) : panels_scratch(sweep);
}

}  // namespace vlasta
