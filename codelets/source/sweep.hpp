#pragma once

#include "codelets/source/apply.hpp"
#include "codelets/sweep/codelets.hpp"

namespace vlasta::inline codelets {

/// ApplySource and SumMoments in one pass over a column of tiles.
struct SweepSource {
  static constexpr const char* name = "sweep_source";
  SumMoments sums;
  SourceLayout layout;
  int first_velocity = 0;
  Summed when = Summed::before;

  double bytes() const { return 2 * sums.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In velocities, In source, In shape,
           Out moments) const {
    with_precision(sums.strip->shape.precision, [&]<class Real>() {
      change_and_sum(device, sums.strip->shape.of<Real>(tiles),
                     layout.change(source.data(), shape.data() + first_velocity), when,
                     sums.rates.in(velocities), moments.data(),
                     sums.strip->bind(tables, {}).irregular.weights);
    });
  }
};

}  // namespace vlasta::inline codelets
