#pragma once

#include "codelets/common/simd.hpp"
#include "codelets/reduction/moments.hpp"

namespace vlasta::inline codelets {

void clear_moments(double* moments, int points);

/// Adds the moments of some of a strip's items.
template <class Real>
void add_moments(const StripOf<Real>& strip, Range items, const Displacement& velocities,
                 double* moments, const StripWeights& weights);

/// Adds values, in vectors or one by one, to a moments array.
template <class Vector>
class MomentsAdder {
 public:
  MomentsAdder(double* moments, int points) : density_(moments), totals_(moments + points) {}

  /// Takes a number, or a vector with once or twice the lanes of the sums, less its first
  /// `skipped`.
  template <class Value>
  void add(int point, const Value& f, int skipped = 0) {
    if constexpr (lanes_of<Value> == 1) {
      density_[point] += f;
      singles_.add(f);
    } else {
      const auto add_part = [&]<int First>() {
        const Sums part = widen<First>(f, std::make_integer_sequence<int, lanes_of<Sums>>{});
        const Sums share =
            skipped == 0 ? part : (numbered() >= 1.0 * (skipped - First) ? part : Sums{});
        store(density_ + point + First, load<Sums>(density_ + point + First) + share);
        vectors_.add(part, share);
      };
      add_part.template operator()<0>();
      if constexpr (lanes_of < Value >> lanes_of<Sums>)
        add_part.template operator()<lanes_of<Sums>>();
    }
  }

  /// The same with weights, for a double or a vector of them.
  template <class Value>
  void add(int point, const Value& f, double item_weight, const Value& point_weight) {
    const Value share = item_weight * f;
    store(density_ + point, load<Value>(density_ + point) + share);
    if constexpr (lanes_of<Value> == 1) {
      singles_.add(f, point_weight * share);
    } else {
      vectors_.add(f, point_weight * share);
    }
  }

  /// After the values of `item`.
  void weigh(const Displacement& velocities, int item) {
    vectors_.weigh(velocities, item);
    singles_.weigh(velocities, item);
  }

  void finish() {
    VLASTA_UNROLL
    for (int total = 0; total < total_count; ++total) {
      double sum = singles_.sum[total];
      const Sums lanes = vectors_.sum[total];
      VLASTA_UNROLL
      for (int lane = 0; lane < lanes_of<Sums>; ++lane) sum = combine(total, sum, lanes[lane]);
      totals_[total] = combine(total, totals_[total], sum);
    }
  }

 private:
  using Sums = typename VectorOf<sizeof(Vector) / sizeof(double)>::Type;

  static Sums numbered() {
    static constexpr double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load<Sums>(numbers);
  }

  template <int First, class Value, int... Lane>
  static Sums widen(const Value& f, std::integer_sequence<int, Lane...> /*lanes*/) {
    return convert<double>(__builtin_shufflevector(f, f, (First + Lane)...));
  }

  double* density_;
  double* totals_;
  Totals<Sums> vectors_;
  Totals<double> singles_;
};

}  // namespace vlasta::inline codelets
