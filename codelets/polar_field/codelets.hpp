#pragma once

#include "codelets/common/simd.hpp"
#include "codelets/polar_field/stages.hpp"

namespace vlasta::inline codelets {

/// A transform costs about as much as this many bytes a value.
inline constexpr double transform_bytes = 48;

/// Some blocks of rings of a z block.
struct RingBlocks {
  const PolarFieldKernel& kernel;
  int z_block;
  std::span<const Range> rings;

  double bytes() const {
    return transform_bytes * static_cast<double>(kernel.spectrum_size(z_block)) *
           (rings.back().end - rings.front().begin) / kernel.problem().grid.radii;
  }
};

struct TransformCharge {
  static constexpr const char* name = "fft_charge";
  RingBlocks own;

  double bytes() const {
    return own.bytes() * static_cast<double>(own.kernel.problem().mu_levels.size());
  }

  template <class Device>
  void run(Device& device, Many<In> densities, In tables, Out spectrum) const {
    const FlushDenormals flushing;
    for (const Range rings : own.rings) {
      own.kernel.transform_charge(device, tables.data(), own.z_block, rings,
                                  addresses_of(densities), spectrum.data());
    }
  }
};

struct ExtrapolateField {
  static constexpr const char* name = "displacement_field";
  double share;
  std::size_t first;  ///< Of the earlier values.
  std::size_t size;

  double bytes() const { return 32.0 * static_cast<double>(size); }

  template <class Device>
  void run(Device& device, InOut values, InOut earlier) const {
    for_each(device, 1, std::ssize(values),
             Extrapolate{share, values.data(), earlier.data() + first});
  }
};

/// `sums` may have the WaveSums, and then the zonal potential.
struct SolveWaves {
  static constexpr const char* name = "fft_radial_solve";
  const PolarFieldKernel& kernel;
  int block;
  bool along_z;
  double dt = 0;

  double bytes() const {
    return 2 * transform_bytes * static_cast<double>(kernel.waves_size(block));
  }

  template <class Device>
  void run(Device& device, Many<In> spectra, In tables, Out waves, Many<Out> sums) const {
    const FlushDenormals flushing;
    kernel.solve(device, tables.data(), block, along_z, addresses_of(spectra), waves.data(),
                 sums.size() > 0 ? sums[0].data() : nullptr,
                 sums.size() > 1 ? sums[1].data() : nullptr, dt);
  }
};

struct TransformFlow {
  static constexpr const char* name = "fft_flow";
  RingBlocks own;
  int level;
  bool along_z;

  double bytes() const { return 3 * own.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> waves, In tables, Out flow) const {
    const FlushDenormals flushing;
    for (const Range rings : own.rings) {
      own.kernel.make_flow(device, tables.data(), own.z_block, rings, level, along_z,
                           addresses_of(waves), flow.data());
    }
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
  void run(Device& device, Many<In> waves, In tables, Out potential) const {
    kernel.make_potential(device, tables.data(), z_block, addresses_of(waves), potential.data());
  }
};

}  // namespace vlasta::inline codelets
