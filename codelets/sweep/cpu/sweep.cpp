#include "codelets/sweep/sweep.hpp"

#include "codelets/common/simd.hpp"
#include "codelets/sweep/cpu/passes.hpp"

namespace vlasta::inline codelets {

template <class Real>
void sweep(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums) {
  const FlushDenormals flushing;
  if (sums.outflow != nullptr && sweep.begins_group()) std::fill_n(sums.outflow, strip.batch, 0.0);
  if (sums.walls != nullptr) std::fill_n(sums.walls, 2L * strip.batch, 0.0);
  if (strip.points_are_contiguous()) {
    sweep_items(device, sweep, strip, sums);
  } else {
    sweep_panels(device, sweep, strip, sums.outflow);
  }
}

std::size_t cpu_sweep_scratch(const Sweep& sweep, const StripShape& strip) {
  return with_precision(strip.precision, [&]<class Real>() {
    return strip.point_step == 1 ? items_scratch<Real>(sweep) : panels_scratch<Real>(sweep);
  });
}

template void sweep(Cpu&, const Sweep&, const StripOf<double>&, SweepSums);
template void sweep(Cpu&, const Sweep&, const StripOf<float>&, SweepSums);

}  // namespace vlasta::inline codelets
