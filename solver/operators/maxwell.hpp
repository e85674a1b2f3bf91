#pragma once

#include "codelets/fft/maxwell.hpp"
#include "solver/array/archive.hpp"

namespace vlasta::inline operators {

/// The part of Maxwell's equations that Poisson's leaves: B, and the E whose divergence is 0. Every
/// rank holds all of it.
class Maxwell {
 public:
  Maxwell(const Context& context, const std::vector<Axis>& space_axes, int velocity_axes,
          double light_speed, const std::vector<std::vector<int>>& modes);

  /// From FieldArrays, less any parts that have a divergence. `sums` gets those of SumWaveArrays.
  void start(const std::vector<double>& fields, Buffer& sums);
  /// In the current that is the sum of the `fluxes`, each times its weight.
  void advance(double dt, const Buffers& fluxes, const std::vector<double>& weights, Buffer& sums);
  /// FieldArrays for kicks that are `dt` apart, or for 0 as they are. They hold until the next
  /// call.
  Buffer& fields(double dt);
  void keep(Archive& checkpoint);

 private:
  Context context_;
  MaxwellKernel kernel_;
  // After the kernel, since they wait for the tasks that use it.
  Buffer mode_table_;
  Buffer waves_;
  Buffer fields_;
};

/// The root mean square of the divergence of B over that of its gradient, for its three arrays.
double relative_divergence(const std::vector<Axis>& space_axes, std::span<const double> magnetic);

}  // namespace vlasta::inline operators
