#include <lapacke.h>
#include <stdexcept>

#include "codelets/polar_field/radial_system.hpp"

namespace vlasta::inline codelets {

std::vector<double> cell_areas(const PolarGrid& grid) {
  std::vector<double> areas(grid.radii);
  for (int ring = 0; ring < grid.radii; ++ring) areas[ring] = grid.radius(ring) * grid.spacing;
  areas.front() = grid.radius(0.25) * grid.spacing / 2;
  areas.back() = grid.radius(grid.radii - 1.25) * grid.spacing / 2;
  return areas;
}

void factorise_radial(const PolarGrid& grid, const RadialOperator& problem,
                      std::vector<double>& tables) {
  const std::size_t columns = spectrum_columns(grid);
  const std::vector<double> areas = cell_areas(grid);
  const auto conductance = [&](int ring) {
    return ring < 0 ? 0
                    : problem.stiffness * grid.radius(ring + 0.5) * problem.density[2 * ring + 1] /
                          grid.spacing;
  };
  for (int ring = 0; ring <= grid.radii; ++ring)
    tables.push_back(ring + 1 < grid.radii ? -conductance(ring - 1) : 0);
  const std::size_t inverse_pivots = tables.size();
  tables.resize(inverse_pivots + grid.radii * columns);
  for (std::size_t wave = 0; 2 * wave < columns; ++wave) {
    const int first = wave == 0 && (grid.is_disc() || problem.inner_wall_floats) ? 0 : 1;
    std::vector<double> diagonal;
    std::vector<double> beside;
    for (int ring = first; ring < grid.radii - 1; ++ring) {
      const double across = wave == 0 ? 0 : static_cast<double>(wave) / grid.radius(ring);
      const double shielding = wave > 0 || problem.shields_wave_0 ? problem.shielding[ring] : 0;
      diagonal.push_back(conductance(ring - 1) + conductance(ring) +
                         areas[ring] * problem.density[2L * ring] *
                             (problem.stiffness * across * across + shielding));
      beside.push_back(-conductance(ring));
    }
    if (LAPACKE_dpttrf(static_cast<lapack_int>(diagonal.size()), diagonal.data(), beside.data()) !=
        0)
      throw std::runtime_error("LAPACK could not factorise the radial field operator");
    for (std::size_t row = 0; row < diagonal.size(); ++row) {
      for (const std::size_t column : {2 * wave, 2 * wave + 1})
        tables[inverse_pivots + (first + row) * columns + column] = 1 / diagonal[row];
    }
  }
}

}  // namespace vlasta::inline codelets
