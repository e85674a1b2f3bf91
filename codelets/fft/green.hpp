#pragma once

#include <cstdint>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

struct PeriodicBox {
  int dimensions = 0;
  int points[max_group_axes] = {1, 1, 1};
  double lowest_wavenumber[max_group_axes] = {};
  double screening = 0;  ///< The κ² of (κ² − Δ)φ = ρ. If it is positive, the mean of ρ counts too.

  VLASTA_FORMULA std::int64_t size() const {
    return std::int64_t{points[0]} * points[1] * points[2];
  }
  /// A real transform keeps only the waves that go forwards in x.
  VLASTA_FORMULA int waves_along_x() const { return points[0] / 2 + 1; }
  VLASTA_FORMULA std::int64_t waves() const { return size() / points[0] * waves_along_x(); }
  VLASTA_FORMULA double wavenumber(int axis, int index) const {
    return lowest_wavenumber[axis] * (2 * index > points[axis] ? index - points[axis] : index);
  }
  VLASTA_FORMULA int index_of(int wave, int axis) const {
    const int row = wave / waves_along_x();
    return axis == 0 ? wave % waves_along_x() : (axis == 1 ? row % points[1] : row / points[1]);
  }
};

/// Turns the spectrum of the charge into those of E and of the potential, one after the other.
/// The cells past the waves pick the modes to record; `mode_table` has a wave and a sign for each.
struct ApplyGreen {
  PeriodicBox box;
  const double* charge;
  double* spectra;
  const double* mode_table;
  double* modes;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t cell) const {
    const std::int64_t mode = cell - box.waves();
    const auto wave = static_cast<int>(mode < 0 ? static_cast<double>(cell) : mode_table[2 * mode]);
    double gradient[max_group_axes];
    double squared = box.screening;
    VLASTA_UNROLL
    for (int axis = 0; axis < max_group_axes; ++axis) {
      const int index = box.index_of(wave, axis);
      const double k = box.wavenumber(axis, index);
      squared += k * k;
      gradient[axis] = 2 * index == box.points[axis] ? 0 : k;
    }
    const double green = squared == 0 ? 0 : 1 / (squared * static_cast<double>(box.size()));
    const double real = green * charge[2L * wave];
    const double imaginary = green * charge[2L * wave + 1];
    if (mode >= 0) return put(modes, mode, real, mode_table[2 * mode + 1] * imaginary);
    VLASTA_UNROLL
    for (int axis = 0; axis < max_group_axes; ++axis) {
      if (axis >= box.dimensions) break;
      put(spectra, axis * box.waves() + wave, gradient[axis] * imaginary, -gradient[axis] * real);
    }
    put(spectra, box.dimensions * box.waves() + wave, real, imaginary);
  }

 private:
  static VLASTA_FORMULA void put(double* values, std::int64_t at, double real, double imaginary) {
    values[2 * at] = real;
    values[2 * at + 1] = imaginary;
  }
};

}  // namespace vlasta::inline codelets
