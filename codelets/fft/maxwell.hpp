#pragma once

#include "codelets/common/teams.hpp"
#include "codelets/fft/light_waves.hpp"
#include "codelets/fft/poisson.hpp"

namespace vlasta::inline codelets {

/// The transforms of Maxwell's equations.
struct MaxwellKernel {
  MaxwellKernel(const WaveSpectra& waves, const std::vector<std::vector<int>>& recorded)
      : spectra(waves),
        modes(static_cast<int>(recorded.size())),
        forward(transforms_of(waves.box, FftKind::real_forward, waves.velocity_axes)),
        backward(transforms_of(waves.box, FftKind::real_backward, waves.arrays())) {}

  std::size_t waves_size() const { return 2 * spectra.box.waves() * spectra.arrays(); }
  std::size_t sums_size() const { return (1 + 2UL * modes) * spectra.arrays(); }
  std::size_t scratch_size() const { return 2 * (waves_size() + Scratch::slack); }
  double bytes() const { return 48.0 * static_cast<double>(waves_size()); }

  WaveSpectra spectra;
  int modes;
  FftBatch forward;   ///< Of the current.
  FftBatch backward;  ///< Of all the arrays.
};

/// Advances the waves in the current that is the sum of some species' `fluxes`, each times its
/// weight, and writes their sums.
struct AdvanceMaxwell {
  static constexpr const char* name = "fft_maxwell";
  const MaxwellKernel& kernel;
  double dt = 0;
  std::vector<double> weights;

  double bytes() const { return kernel.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> fluxes, In mode_table, InOut waves, Out sums) const {
    const PeriodicBox& box = kernel.spectra.box;
    Scratch scratch(device.scratch);
    const std::size_t size = box.size() * kernel.spectra.velocity_axes;
    const std::span<double> current(scratch.take(size), size);
    double* spectrum = scratch.take(kernel.waves_size());
    std::vector<const double*> terms = addresses_of(fluxes);
    for (const double*& term : terms) term += box.size();
    std::vector<double> scaled = weights;
    for (double& weight : scaled) weight /= static_cast<double>(box.size());
    if (terms.empty()) for_each(device, 1, std::ssize(current), ClearValues{current.data()});
    add_in_order(device, terms, scaled, current);
    kernel.forward.run(device, current.data(), spectrum);
    for_each(device, 1, box.waves(), AdvanceWaves{kernel.spectra, dt, spectrum, waves.data()});
    for_each_team(device, kernel.spectra.arrays(), static_cast<int>(2 * box.waves()),
                  SumWaveArrays{box, kernel.modes, mode_table.data(), waves.data(), sums.data()});
  }
};

/// The waves as FieldArrays, for kicks that are `dt` apart.
struct TransformWaves {
  static constexpr const char* name = "fft_waves";
  const MaxwellKernel& kernel;
  double dt = 0;

  double bytes() const { return kernel.bytes(); }

  template <class Device>
  void run(Device& device, In waves, Out fields) const {
    double* filtered = device.scratch.data();
    for_each(device, kernel.spectra.arrays(), kernel.spectra.box.waves(),
             FilterWaves{kernel.spectra, dt, waves.data(), filtered});
    kernel.backward.run(device, filtered, fields.data());
  }
};

}  // namespace vlasta::inline codelets
