#pragma once

#include "codelets/polar_field/stages.hpp"

namespace vlasta::inline codelets {

/// A transform costs about as much as this many bytes a value.
inline constexpr double transform_bytes = 48;

struct TransformCharge {
  static constexpr const char* name = "fft_charge";
  const PolarFieldKernel& kernel;
  int z_block;

  double bytes() const {
    return transform_bytes *
           static_cast<double>(kernel.spectrum_size(z_block) * kernel.problem().mu_levels.size());
  }

  template <class Device>
  void run(Device& device, Many<In> densities, In tables, Out spectrum) const {
    kernel.transform_charge(device, tables.data(), z_block, addresses_of(densities),
                            spectrum.data());
  }
};

struct SolveWaves {
  static constexpr const char* name = "fft_radial_solve";
  const PolarFieldKernel& kernel;
  int block;
  bool along_z;

  double bytes() const {
    return 2 * transform_bytes * static_cast<double>(kernel.waves_size(block));
  }

  template <class Device>
  void run(Device& device, Many<In> spectra, In tables, Out waves, Many<Out> sums) const {
    kernel.solve(device, tables.data(), block, along_z, addresses_of(spectra), waves.data(),
                 sums.size() > 0 ? sums[0].data() : nullptr);
  }
};

struct TransformFlow {
  static constexpr const char* name = "fft_flow";
  const PolarFieldKernel& kernel;
  int z_block;
  int level;
  bool along_z;

  double bytes() const {
    return 3 * transform_bytes * static_cast<double>(kernel.spectrum_size(z_block));
  }

  template <class Device>
  void run(Device& device, Many<In> waves, In tables, Out flow) const {
    kernel.make_flow(device, tables.data(), z_block, level, along_z, addresses_of(waves),
                     flow.data());
  }
};

struct TransformPotential {
  static constexpr const char* name = "fft_potential";
  const PolarFieldKernel& kernel;
  int z_block;

  double bytes() const {
    return transform_bytes * static_cast<double>(kernel.spectrum_size(z_block));
  }

  template <class Device>
  void run(Device& device, Many<In> waves, Out potential) const {
    kernel.make_potential(device, z_block, addresses_of(waves), potential.data());
  }
};

}  // namespace vlasta::inline codelets
