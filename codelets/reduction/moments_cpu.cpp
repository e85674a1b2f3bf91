#include "codelets/reduction/moments_cpu.hpp"

#include <algorithm>

namespace vlasta {

void clear_moments(double* moments, int points) {
  std::fill_n(moments, points, 0.0);
  std::ranges::copy(Totals<double>().sum, moments + points);
}

template <class Real>
void add_moments(const StripOf<Real>& strip, Range items, const Displacement& velocities,
                 double* moments) {
  with_simd<Real>([&]<class Vector>() {
    MomentsAdder<Vector> adder(moments, strip.points());
    for (int item = items.begin; item < items.end; ++item) {
      for (int tile = 0; tile < strip.tiles; ++tile) {
        const Real* f = strip.values[tile] + item * strip.item_step;
        const int end = strip.first_point[tile + 1];
        int point = strip.first_point[tile];
        for (; point + lanes_of<Vector> <= end; point += lanes_of<Vector>, f += lanes_of<Vector>) {
          adder.add(point, load<Vector>(f));
        }
        for (; point < end; ++point, ++f) adder.add(point, *f);
      }
      adder.weigh(velocities, item);
    }
    adder.finish();
  });
}

template <class Real>
void sum_moments(Cpu& /*device*/, const StripOf<Real>& strip, const Displacement& velocities,
                 double* moments) {
  const FlushDenormals flushing;
  clear_moments(moments, strip.points());
  add_moments(strip, {0, strip.batch}, velocities, moments);
}

template void add_moments(const StripOf<double>&, Range, const Displacement&, double*);
template void sum_moments(Cpu&, const StripOf<double>&, const Displacement&, double*);
template void add_moments(const StripOf<float>&, Range, const Displacement&, double*);
template void sum_moments(Cpu&, const StripOf<float>&, const Displacement&, double*);

}  // namespace vlasta
