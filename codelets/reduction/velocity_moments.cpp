#include "codelets/reduction/velocity_moments.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta::inline codelets {

template <class Real>
void sum_velocities(Cpu& /*device*/, const StripOf<Real>& strip, MomentWeights weights,
                    double* sums) {
  const FlushDenormals flushing;
  const std::ptrdiff_t batch = strip.batch;
  std::fill_n(sums, weights.count * batch, 0.0);
  with_simd([&]<class Vector>() {
    for (int point = 0; point < strip.points(); ++point) {
      const Real* f = strip.at(point);
      for (int moment = 0; moment < weights.count; ++moment)
        add_scaled(weights.of(moment, point), f, sums + moment * batch, batch);
    }
  });
}

template void sum_velocities(Cpu&, const StripOf<double>&, MomentWeights, double*);
template void sum_velocities(Cpu&, const StripOf<float>&, MomentWeights, double*);

}  // namespace vlasta::inline codelets
