#include "solver/config/mu_axis.hpp"

#include <lapacke.h>

#include <cmath>
#include <stdexcept>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

template <class Diagonal, class Beside>
std::vector<double> zeros_of(int degree, const Diagonal& diagonal, const Beside& beside) {
  std::vector<double> middle(degree);
  std::vector<double> band(degree);
  for (int row = 0; row < degree; ++row) {
    middle[row] = diagonal(row);
    band[row] = beside(row + 1);
  }
  return polynomial_zeros(middle, band);
}

/// The weights are for plain integrals: they undo the rule's own factor exp(-mu).
void place_laguerre_nodes(Axis& axis) {
  const int count = axis.points;
  axis.nodes = zeros_of(
      count, [](double row) { return 2 * row + 1; }, [](double row) { return row; });
  for (const double node : axis.nodes) {
    axis.weights.push_back(node * std::exp(node) /
                           std::pow((count + 1) * std::laguerre(count + 1, node), 2));
  }
  axis.max = axis.nodes.back();
}

void place_legendre_nodes(Axis& axis) {
  const int count = axis.points;
  for (const double zero : zeros_of(
           count, [](double) { return 0.0; },
           [](double row) { return row / std::sqrt(4 * row * row - 1); })) {
    axis.nodes.push_back(axis.max * (1 + zero) / 2);
    axis.weights.push_back(axis.max * (1 - zero * zero) /
                           std::pow(count * std::legendre(count - 1, zero), 2));
  }
}

}  // namespace

std::vector<double> polynomial_zeros(std::vector<double> diagonal, std::vector<double> beside) {
  if (LAPACKE_dsterf(static_cast<int>(diagonal.size()), diagonal.data(), beside.data()) != 0)
    throw std::logic_error("LAPACK found no quadrature nodes");
  return diagonal;
}

Axis mu_axis(int points, std::optional<double> max) {
  Axis axis{.name = "mu", .points = points, .max = max.value_or(0), .boundary = Boundary::open};
  max ? place_legendre_nodes(axis) : place_laguerre_nodes(axis);
  return axis;
}

Axis read_mu_axis(const Setting& table) {
  table.allow({"points", "max"});
  table.write_on_one_line();
  const int points = table.required("points").small_integer(1, limits::mu_points);
  return table.has("max") ? mu_axis(points, table.required("max").positive_real())
                          : mu_axis(points);
}

}  // namespace vlasta::inline config
