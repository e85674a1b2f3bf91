#include "codelets/reduction/fluid.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta {

template <class Real>
void sum_fluid(Cpu& /*device*/, const StripOf<Real>& strip, const Displacement& velocities,
               double* sums, const StripWeights& shares) {
  const FlushDenormals flushing;
  const std::ptrdiff_t batch = strip.batch;
  std::fill_n(sums, fluid_sum_count * batch, 0.0);
  with_simd([&]<class Vector>() {
    for (int point = 0; point < strip.points(); ++point) {
      const FluidWeights weights(velocities, shares, point);
      const Real* f = strip.at(point);
      for (int sum = 0; sum < fluid_sum_count; ++sum) {
        add_scaled(weights.of[sum], f, sums + sum * batch, batch);
      }
    }
  });
}

template void sum_fluid(Cpu&, const StripOf<double>&, const Displacement&, double*,
                        const StripWeights&);
template void sum_fluid(Cpu&, const StripOf<float>&, const Displacement&, double*,
                        const StripWeights&);

}  // namespace vlasta
