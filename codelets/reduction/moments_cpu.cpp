#include "codelets/reduction/moments_cpu.hpp"

#include <algorithm>

namespace vlasta::inline codelets {

void clear_moments(double* moments, int points) {
  std::fill_n(moments, points, 0.0);
  std::ranges::copy(Totals<double>().sum, moments + points);
}

namespace {

/// `add(adder, item)` gives what takes that item's points and values, as vectors of `Lane` or
/// singly.
template <class Lane, class Real, class Add>
void add_items(const StripOf<Real>& strip, Range items, const Displacement& velocities,
               double* moments, const Add& add) {
  with_simd<Lane>([&]<class Vector>() {
    MomentsAdder<Vector> adder(moments, strip.points());
    const Add own = add;
    for (int item = items.begin; item < items.end; ++item) {
      const auto add_value = own(adder, item);
      for (int tile = 0; tile < strip.tiles; ++tile) {
        const Real* f = strip.values[tile] + item * strip.item_step;
        const int end = strip.first_point[tile + 1];
        int point = strip.first_point[tile];
        for (; point + lanes_of<Vector> <= end; point += lanes_of<Vector>, f += lanes_of<Vector>) {
          add_value(point, load<Vector>(f));
        }
        for (; point < end; ++point, ++f) add_value(point, load<Lane>(f));
      }
      adder.weigh(velocities, item);
    }
    adder.finish();
  });
}

template <class Real>
void change_items(const StripOf<Real>& strip, Range items, const SourceChange& change) {
  with_simd([&]<class>() {
    const SourceChange own = change;
    for (int item = items.begin; item < items.end; ++item) {
      for (int tile = 0; tile < strip.tiles; ++tile) {
        Real* f = strip.values[tile] + item * strip.item_step;
        const int first = strip.first_point[tile];
        const int count = strip.first_point[tile + 1] - first;
#pragma GCC ivdep
        for (int point = 0; point < count; ++point)
          f[point] = own.of(f[point], item, first + point);
      }
    }
  });
}

}  // namespace

template <class Real>
void add_moments(const StripOf<Real>& strip, Range items, const Displacement& velocities,
                 double* moments, const StripWeights& weights) {
  if (!weights.any()) {
    return add_items<Real>(strip, items, velocities, moments, [](auto& adder, int /*item*/) {
      return [&adder](int point, const auto& f) { adder.add(point, f); };
    });
  }
  add_items<double>(strip, items, velocities, moments, [weights](auto& adder, int item) {
    return [&adder, points = weights.points, weight = weights.of_item(item)]<class Value>(
               int point, const Value& f) {
      adder.add(point, f, weight, points != nullptr ? load<Value>(points + point) : 1 + Value{});
    };
  });
}

template <class Real>
void sum_moments(Cpu& /*device*/, const StripOf<Real>& strip, const Displacement& velocities,
                 double* moments, const StripWeights& weights) {
  const FlushDenormals flushing;
  clear_moments(moments, strip.points());
  add_moments(strip, {0, strip.batch}, velocities, moments, weights);
}

template <class Real>
void change_and_sum(Cpu& /*device*/, const StripOf<Real>& strip, const SourceChange& change,
                    Summed when, const Displacement& velocities, double* moments,
                    const StripWeights& weights) {
  constexpr int values_in_cache = 1 << 13;
  const FlushDenormals flushing;
  clear_moments(moments, strip.points());
  const int at_once = divide_up(values_in_cache, strip.points());
  for (int first = 0; first < strip.batch; first += at_once) {
    const Range items{first, std::min(first + at_once, strip.batch)};
    if (when == Summed::before) add_moments(strip, items, velocities, moments, weights);
    change_items(strip, items, change);
    if (when == Summed::after) add_moments(strip, items, velocities, moments, weights);
  }
}

template void change_and_sum(Cpu&, const StripOf<double>&, const SourceChange&, Summed,
                             const Displacement&, double*, const StripWeights&);
template void change_and_sum(Cpu&, const StripOf<float>&, const SourceChange&, Summed,
                             const Displacement&, double*, const StripWeights&);
template void add_moments(const StripOf<double>&, Range, const Displacement&, double*,
                          const StripWeights&);
template void sum_moments(Cpu&, const StripOf<double>&, const Displacement&, double*,
                          const StripWeights&);
template void add_moments(const StripOf<float>&, Range, const Displacement&, double*,
                          const StripWeights&);
template void sum_moments(Cpu&, const StripOf<float>&, const Displacement&, double*,
                          const StripWeights&);

}  // namespace vlasta::inline codelets
