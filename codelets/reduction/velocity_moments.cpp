#include "codelets/reduction/velocity_moments.hpp"

#include <algorithm>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/sweep/cpu/line.hpp"

namespace vlasta::inline codelets {

template <class Real>
void sum_velocities(Cpu& /*device*/, const StripOf<Real>& strip, MomentWeights weights,
                    double* sums) {
  const FlushDenormals flushing;
  const std::ptrdiff_t batch = strip.batch;
  std::fill_n(sums, weights.count * batch, 0.0);
  with_simd([&]<class Vector>() {
    // Several points at once spare the sums most of their loads and stores.
    const auto add = [&]<int Count, class Value>(const Real* f, int point, std::ptrdiff_t item) {
      Value values[Count];
      VLASTA_UNROLL
      for (int next = 0; next < Count; ++next) {
        values[next] = load<Value>(f + next * strip.point_step + item);
        if constexpr (Count > 1)
          prefetch<Cache::second>(f + (Count + next) * strip.point_step + item);
        if constexpr (std::is_same_v<Value, double>) values[next] = weights.weighed(values[next]);
      }
      for (int moment = 0; moment < weights.count; ++moment) {
        auto sum = load<Value>(sums + moment * batch + item);
        VLASTA_UNROLL
        for (int next = 0; next < Count; ++next)
          sum += weights.of(moment, point + next) * values[next];
        store(sums + moment * batch + item, sum);
      }
    };
    for (int tile = 0; tile < strip.tiles; ++tile) {
      const int start = strip.first_point[tile];
      in_batches<8>(strip.first_point[tile + 1] - start, [&]<int Count>(int first) {
        const Real* f = strip.values[tile] + first * strip.point_step;
        std::ptrdiff_t item = 0;
        for (; !weights.of_entropy && item + lanes_of<Vector> <= batch; item += lanes_of<Vector>)
          add.template operator()<Count, Vector>(f, start + first, item);
        for (; item < batch; ++item) add.template operator()<Count, double>(f, start + first, item);
      });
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
