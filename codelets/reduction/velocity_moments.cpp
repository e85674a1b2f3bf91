#include "codelets/reduction/velocity_moments.hpp"

#include <algorithm>

#include "codelets/common/prefetch.hpp"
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

template <class Real>
void sum_lines(Cpu& /*device*/, const StripOf<Real>& strip, LineWeights weights, double* sums) {
  const FlushDenormals flushing;
  const std::ptrdiff_t batch = strip.batch;
  const int lines = strip.points() / weights.nodes;
  std::fill_n(sums, power_count * batch * lines, 0.0);
  with_simd([&]<class Vector>() {
    // These lines share their weights while the first cache holds them.
    constexpr int together = 4;
    constexpr std::ptrdiff_t cache_line = 64 / sizeof(Real);
    for (int first = 0; first < lines; first += together) {
      for (int node = 0; node < weights.nodes; ++node) {
        const double* weight = weights.values + node * weights.node_step;
        for (int line = first; line < std::min(first + together, lines); ++line) {
          const Real* f = strip.at(line * weights.nodes) + node * strip.point_step;
          double* sum = sums + line * batch;
          for (std::ptrdiff_t item = 0; item < batch; item += cache_line)
            prefetch<Cache::second>(f + 2 * strip.point_step + item);
#pragma GCC ivdep
          for (std::ptrdiff_t item = 0; item < batch; ++item) {
            const double value = f[item];
            for (int power = 0; power < power_count; ++power)
              sum[power * batch * lines + item] +=
                  weight[power * weights.power_step + item] * value;
          }
        }
      }
    }
  });
}

template void sum_lines(Cpu&, const StripOf<double>&, LineWeights, double*);
template void sum_lines(Cpu&, const StripOf<float>&, LineWeights, double*);
template void sum_velocities(Cpu&, const StripOf<double>&, MomentWeights, double*);
template void sum_velocities(Cpu&, const StripOf<float>&, MomentWeights, double*);

}  // namespace vlasta::inline codelets
