#include <cmath>
#include <numbers>

#include "codelets/interpolation/stencil.hpp"
#include "codelets/polar_field/kernel.hpp"

namespace vlasta::inline codelets {
namespace {

/// What the derivative multiplies each wave by, over i.
double wavenumber(int wave, int points, double length, bool takes_differences) {
  if (2 * wave == points) return 0;
  const double phase = 2 * std::numbers::pi * (2 * wave > points ? wave - points : wave) / points;
  return (takes_differences ? (8 * std::sin(phase) - std::sin(2 * phase)) / 6 : phase) * points /
         length;
}

/// The same for the slope at the nodes of an interpolant over one turn.
double interpolated_wavenumber(int wave, int points, Interpolation scheme) {
  constexpr double shift = 1e-7;
  const double cell = 2 * std::numbers::pi / points;
  double sine = 0;
  double cosine = 0;
  with_taps(scheme, [&]<int Taps>() {
    const auto stencil = make_stencil<Taps>(scheme, {0, shift});
    sine = stencil.apply([&](int tap) { return std::sin(wave * cell * (stencil.offset + tap)); });
    cosine = stencil.apply([&](int tap) { return std::cos(wave * cell * (stencil.offset + tap)); });
  });
  return 2 * wave == points ? 0 : sine / (cosine * shift * cell);
}

/// Fourth order, over the nodes from `first_slope_node` on.
void append_slope(const PolarGrid& grid, int ring, bool mirrors, std::vector<double>& tables) {
  using Weights = double[slope_nodes];
  constexpr Weights centred{1, -8, 0, 8, -1};
  constexpr Weights one_sided[]{{-25, 48, -36, 16, -3}, {-3, -10, 18, -6, 1}};
  // The centred weights, where psi less its value at the wall is odd about the wall.
  constexpr Weights mirrored[]{{-14, 16, -2, 0, 0}, {-6, -1, 8, -1, 0}};
  const int from_wall = std::min(ring, grid.radii - 1 - ring);
  const Weights& weights = from_wall >= 2 ? centred : (mirrors ? mirrored : one_sided)[from_wall];
  for (int node = 0; node < slope_nodes; ++node) {
    tables.push_back((from_wall == ring ? weights[node] : -weights[slope_nodes - 1 - node]) /
                     (12 * grid.spacing));
  }
}

}  // namespace

void PolarFieldKernel::tabulate() {
  const PolarGrid& grid = problem_.grid;
  tables_ = cell_areas(grid);
  const auto factorise = [&](const RadialOperator& problem) {
    const std::size_t start = tables_.size();
    factorise_radial(grid, problem, tables_);
    return start;
  };
  at_.field = factorise(problem_.field);
  RadialOperator zonal = problem_.field;
  zonal.shields_wave_0 = false;
  at_.zonal_field = problem_.zonal_response ? factorise(zonal) : at_.field;
  for (const PolarProblem::MuLevel& level : problem_.mu_levels) {
    const RadialOperator pade{level.mu / 2, std::vector(2 * grid.radii - 1, 1.0),
                              std::vector(grid.radii, 1.0), true, problem_.field.inner_wall_floats};
    at_.gyroaverages.push_back(level.mu > 0 ? factorise(pade) : 0);
    at_.equilibria.push_back(tables_.size());
    tables_.insert(tables_.end(), level.equilibrium.begin(), level.equilibrium.end());
  }
  at_.zonal_coupling = tables_.size();
  for (int ring = 0; problem_.curvature > 0 && ring < grid.radii; ++ring)
    tables_.push_back(problem_.zonal_response
                          ? problem_.field.density[2L * ring] * problem_.field.shielding[ring]
                          : 0);
  at_.twists = tables_.size();
  tables_.insert(tables_.end(), problem_.twists_and_speeds.begin(),
                 problem_.twists_and_speeds.end());
  at_.slopes = tables_.size();
  for (int ring = 0; ring < grid.radii; ++ring)
    append_slope(grid, ring, problem_.takes_differences, tables_);
  at_.along_theta = tables_.size();
  for (int wave = 0; wave <= grid.angles / 2; ++wave)
    tables_.push_back(
        problem_.slope_in_theta
            ? interpolated_wavenumber(wave, grid.angles, *problem_.slope_in_theta)
            : wavenumber(wave, grid.angles, 2 * std::numbers::pi, problem_.takes_differences));
  at_.along_z = tables_.size();
  for (int wave = 0; wave < problem_.layers; ++wave)
    tables_.push_back(
        wavenumber(wave, problem_.layers, problem_.length, problem_.takes_differences));
}

}  // namespace vlasta::inline codelets
