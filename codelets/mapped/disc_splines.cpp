#include <lapacke.h>
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "codelets/mapped/disc_splines.hpp"
#include "codelets/polar/cpu/lines.hpp"

namespace vlasta::inline codelets {

namespace {

/// By Cox and de Boor's recurrence, in the cell from knot 0 to knot 1.
template <class Knot>
CubicBasis cubic_basis(int first, double place, double cell_size, const Knot& knot) {
  CubicBasis basis{first, {1}};
  for (int degree = 1; degree <= 3; ++degree) {
    double carried = 0;
    for (int index = 0; index < degree; ++index) {
      const double low = knot(index + 1 - degree);
      const double high = knot(index + 1);
      const double share = basis.values[index] / (high - low);
      basis.values[index] = carried + (high - place) * share;
      carried = (place - low) * share;
      if (degree < 3) continue;
      basis.slopes[index] -= 3 * share / cell_size;
      basis.slopes[index + 1] += 3 * share / cell_size;
    }
    basis.values[degree] = carried;
  }
  return basis;
}

}  // namespace

CubicBasis DiscSplines::radial_in(int cell, double fraction) const {
  return cubic_basis(cell, fraction, grid_.spacing,
                     [&](int knot) { return std::clamp(cell + knot, 0, grid_.radii - 1) - cell; });
}

CubicBasis DiscSplines::radial(double place) const {
  const int cell = std::min(static_cast<int>(place), grid_.radii - 2);
  return radial_in(cell, place - cell);
}

CubicBasis DiscSplines::poloidal(double place) const {
  const double cell = std::floor(place);
  return cubic_basis(static_cast<int>(cell) - 1, place - cell, grid_.angle_step(),
                     [](int knot) { return knot; });
}

std::vector<double> DiscSplines::solve_radial(std::span<const double> lines, int count) const {
  constexpr int bands = 3;
  constexpr int height = 3 * bands + 1;
  const int size = rings();
  std::vector<double> matrix(std::size_t{height} * size);
  const auto add = [&](int row, const CubicBasis& basis, double weight) {
    for (int column = basis.first; const double value : basis.values) {
      if (std::abs(row - column) <= bands)
        matrix[column * height + 2 * bands + row - column] += weight * value;
      ++column;
    }
  };
  // The second row and the last but one ask that the third derivative does not jump.
  for (const int node : {1, grid_.radii - 2}) {
    for (int place = 0; const double weight : {-1, 3, -3, 1}) {
      add(node == 1 ? 1 : size - 2, radial_in(node - 1, place), weight);
      add(node == 1 ? 1 : size - 2, radial_in(node, place++), -weight);
    }
  }
  std::vector<double> solution(std::size_t{1} * size * count);
  for (int node = 0; node < grid_.radii; ++node) {
    const int row = node + (node > 0 ? 1 : 0) + (node + 1 == grid_.radii ? 1 : 0);
    add(row, radial(node), 1);
    for (std::size_t line = 0; line < 1UL * count; ++line)
      solution[line * size + row] = lines[line * grid_.radii + node];
  }
  std::vector<lapack_int> pivots(size);
  if (LAPACKE_dgbsv(LAPACK_COL_MAJOR, size, bands, bands, count, matrix.data(), height,
                    pivots.data(), solution.data(), size) != 0)
    throw std::logic_error("LAPACK found no spline along r");
  return solution;
}

std::vector<double> DiscSplines::interpolate(std::vector<double> values) const {
  std::vector<double> tables;
  SplineFactors periodic = factorise_spline(1, grid_.angles, true, tables);
  periodic.tables = tables.data();
  solve_columns(periodic, values.data(), grid_.radii, grid_.radii);
  const std::vector<double> lines = solve_radial(values, grid_.angles);
  std::vector<double> coefficients(lines.size());
  for (std::size_t index = 0; index < lines.size(); ++index)
    coefficients[index % rings() * grid_.angles + index / rings()] = lines[index];
  return coefficients;
}

double DiscSplines::value_at(std::span<const double> coefficients, double ring, double row) const {
  const CubicBasis across = radial(ring);
  const CubicBasis around = poloidal(row);
  double sum = 0;
  for (int out = 0; out < 4; ++out) {
    for (int on = 0; on < 4; ++on)
      sum +=
          across.values[out] * around.values[on] *
          coefficients[(across.first + out) * grid_.angles + wrap(around.first + on, grid_.angles)];
  }
  return sum;
}

double DiscSplines::largest_value(std::span<const double> coefficients) const {
  const auto peak = static_cast<int>(std::ranges::max_element(coefficients) - coefficients.begin());
  const int ring = std::max(peak / grid_.angles - 1, 0);
  // In Cartesian axes, since the peak may lie at the pole.
  std::complex<double> best = std::polar(1.0 * ring, peak % grid_.angles * grid_.angle_step());
  double largest = -HUGE_VAL;
  for (int halvings = 0; halvings < 30; ++halvings) {
    const std::complex<double> centre = best;
    const double step = std::ldexp(std::max(1.0, ring * grid_.angle_step()), -halvings - 1);
    for (int trial = 0; trial < 81; ++trial) {
      const std::complex<double> at =
          centre + step * std::complex<double>(trial % 9 - 4, std::floor(trial / 9.0) - 4);
      const double value = value_at(coefficients, std::min(std::abs(at), grid_.radii - 1.0),
                                    std::arg(at) / grid_.angle_step());
      if (value > largest) std::tie(largest, best) = std::pair(value, at);
    }
  }
  return largest;
}

std::vector<double> DiscSplines::load_weights() const {
  // Nodes a window apart do not feel each other, and so share a line.
  std::vector<double> combs(std::size_t{window} * grid_.radii);
  for (int node = 0; node < grid_.radii; ++node) combs[node % window * grid_.radii + node] = 1;
  const std::vector<double> responses = solve_radial(combs, window);
  std::vector<double> weights(std::size_t{window} * rings());
  for (int point = 0; point < 4 * (grid_.radii - 1); ++point) {
    const double place = (point >> 2) + gauss_places[point % 4];
    const CubicBasis basis = radial(place);
    const double area = gauss_weights[point % 4] * grid_.spacing * grid_.radius(place);
    for (int ring = basis.first; const double value : basis.values) {
      for (int tap = 0, node = first_in_window(ring); tap < window && node < grid_.radii;
           ++tap, ++node) {
        weights[ring * window + tap] +=
            area * value *
            std::inner_product(basis.values.begin(), basis.values.end(),
                               &responses[node % window * rings() + basis.first], 0.0);
      }
      ++ring;
    }
  }
  return weights;
}

std::vector<double> DiscSplines::areas() const {
  const std::vector<double> weights = load_weights();
  std::vector<double> sums(grid_.radii + window);
  for (int index = 0; index < std::ssize(weights); ++index)
    sums[first_in_window(index / window) + index % window] += weights[index];
  sums.resize(grid_.radii);
  return sums;
}

}  // namespace vlasta::inline codelets
