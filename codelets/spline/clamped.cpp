#include <lapacke.h>
#include <algorithm>
#include <stdexcept>

#include "codelets/interpolation/stencil.hpp"
#include "codelets/spline/clamped.hpp"

namespace vlasta::inline codelets {
namespace {

/// Column k of the result is row k of the open matrix times the inverse of the clamped one.
template <int Bands>
std::vector<double> open_over_clamped(int points) {
  constexpr int taps = 2 * Bands + 2;
  constexpr Interpolation scheme = Bands == 1 ? Interpolation::spline3 : Interpolation::spline5;
  const auto size = static_cast<std::size_t>(points);
  std::vector<double> clamped(size * size);
  for (int row = 0; row < points; ++row) {
    const Stencil<taps> stencil = make_stencil<taps>(scheme, clamped_foot<taps>(row, points));
    std::copy_n(stencil.weight, taps, &clamped[row * size + stencil.offset]);
  }
  const std::vector<SplineGhost> ghosts = spline_ghosts(Bands);
  std::vector<double> open(Bands * size);
  for (int row = 0; row < Bands; ++row) {
    const Stencil<taps> stencil = make_stencil<taps>(scheme, {row, 0});
    for (int tap = 0; tap < taps - 1; ++tap) {
      const int node = stencil.offset + tap;
      if (node >= 0) open[row * size + node] += stencil.weight[tap];
      for (int inner = 0; node < 0 && inner < Bands; ++inner)
        open[row * size + inner] += stencil.weight[tap] * ghosts[-1 - node].value[inner];
    }
  }
  // Read by columns, the rows above are the transposed system.
  std::vector<lapack_int> pivots(size);
  if (LAPACKE_dgesv(LAPACK_COL_MAJOR, points, Bands, clamped.data(), points, pivots.data(),
                    open.data(), points) != 0) {
    throw std::logic_error("LAPACK could not factorise a clamped spline matrix");
  }
  return open;
}

}  // namespace

ClampedEnds clamp_spline(int bands, int points, std::vector<double>& tables) {
  if (bands == 0) return {points};
  const int terms = std::min(points, spline_reach(bands) + 2 * bands);
  const int solved = std::min(points, 2 * terms);
  const std::vector<double> rows =
      bands == 1 ? open_over_clamped<1>(solved) : open_over_clamped<2>(solved);
  for (int row = 0; row < bands; ++row) {
    for (int term = 0; term < terms; ++term)
      tables.push_back(rows[row * solved + term] - (term == row ? 1 : 0));
  }
  return {points, terms};
}

}  // namespace vlasta::inline codelets
