#pragma once

#include "codelets/polar_field/radial_system.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// How the arrays of a mapped disc's field lie: ring by ring, with theta or its waves fastest.
struct RingLayout {
  /// A B-spline overlaps so many others on each side.
  static constexpr int reach = 3;
  /// The matrix is symmetric, so a ring holds only its diagonals that point outwards or onwards.
  static constexpr int diagonals = (reach + 1) + reach * (2 * reach + 1);

  explicit RingLayout(const PolarGrid& plane)
      : grid(plane),
        rings(plane.radii + 1),
        pitch((divide_up(plane.angles + 2 * margin, 8) | 1) * 8),
        columns(round_up(spectrum_columns(plane), 8)),
        wave_pitch((columns / 8 | 1) * 8) {}

  PolarGrid grid;
  int rings;  ///< Of unknowns. The wall's is 0.
  int pitch;
  int columns;  ///< Of a spectrum, up to whole vectors.
  int wave_pitch;

  /// Of a ring's first value. Each has `reach` copies on both sides, and zeros lie beyond the
  /// rings.
  VLASTA_FORMULA std::int64_t at(std::int64_t ring) const {
    return (ring + reach) * pitch + margin;
  }
  std::size_t size() const { return at(rings + reach); }
  /// The same for the matrix's entries that couple a ring to the one so far `out`, and `on` in
  /// theta.
  VLASTA_FORMULA std::int64_t diagonal_at(std::int64_t ring, int out, int on) const {
    return ((ring + reach) * diagonals + out * (2 * reach + 1) + on) * pitch + margin;
  }
  std::size_t matrix_size() const { return diagonal_at(rings, 0, 0); }

  VLASTA_FORMULA void copy_round(double* ring, int row) const {
    if (row < reach) ring[row + grid.angles] = ring[row];
    if (row >= grid.angles - reach) ring[row - grid.angles] = ring[row];
  }

 private:
  static constexpr int margin = 8;
};

}  // namespace vlasta::inline codelets
