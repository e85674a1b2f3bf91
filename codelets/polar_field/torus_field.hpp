#pragma once

#include <cmath>
#include <cstdint>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

// What turns the field of a torus into the one that moves f.

/// Weakens two kinds of wave in a torus, which the plasma damps but the scheme would let grow:
/// those that ions cross, along the field, too fast for a step of `dt`, and those with under three
/// points a wavelength in θ or z. Rows count the rings of each wave in z.
struct FilterTorusField {
  /// The phase that a thermal ion covers in a step, at which a wave is halved.
  static constexpr double half_phase = 0.6;
  int angles;
  int radii;
  int layers;
  double lowest_wavenumber;
  int first_wave;
  std::int64_t layer_step;
  int columns;
  double dt;
  const double* twists;  ///< Over r, and then the thermal speeds.
  double* waves;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int layer = static_cast<int>(row) / radii;
    const int ring = static_cast<int>(row) % radii;
    const auto wave = first_wave + column / 2;
    const double poloidal = static_cast<double>(wave) * twists[ring];
    const double toroidal = lowest_wavenumber * (2 * layer > layers ? layer - layers : layer);
    const double along = 2 * layer == layers ? toroidal + std::abs(poloidal) : toroidal + poloidal;
    const auto eighth_power = [](double value) {
      for (int doubling = 0; doubling < 3; ++doubling) value *= value;
      return value;
    };
    const double in_theta = 3.0 * static_cast<double>(wave) / angles;
    const double in_z = 3.0 * toroidal / (lowest_wavenumber * layers);
    waves[layer * layer_step + std::int64_t{ring} * columns + column] /=
        1 + eighth_power(along * twists[radii + ring] * dt / half_phase) +
        eighth_power(in_theta * in_theta) + eighth_power(in_z * in_z);
  }
};

/// Takes values a `share` of their last change further, and keeps the present ones as the earlier.
struct Extrapolate {
  double share;
  double* values;
  double* earlier;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    const double now = values[index];
    values[index] = share != 0 ? now + share * (now - earlier[index]) : now;
    earlier[index] = now;
  }
};

}  // namespace vlasta::inline codelets
