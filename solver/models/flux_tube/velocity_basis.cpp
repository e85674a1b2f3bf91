#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "solver/models/flux_tube/velocity_basis.hpp"

#include "solver/config/mu_axis.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// In thermal speeds, and in temperatures. Under one in 100,000 particles lie past either.
constexpr double highest_speed = 5;
constexpr double highest_perpendicular_energy = 12;

std::vector<double> hermite_zeros(int count) {
  std::vector<double> beside;
  for (int order = 1; order <= count; ++order) beside.push_back(std::sqrt(order));
  std::vector<double> zeros = polynomial_zeros(std::vector<double>(count), beside);
  // Symmetric to the last bit, so that rounding gives a Maxwellian no flow.
  for (int at = 0; 2 * at < count; ++at)
    zeros[at] = 2 * at + 1 == count ? 0 : -zeros[count - 1 - at];
  return zeros;
}

std::vector<double> hermite_functions(int count, double x) {
  std::vector values{std::exp(-x * x / 4) / std::pow(2 * std::numbers::pi, 0.25)};
  for (int order = 1; order < count; ++order)
    values.push_back(
        (x * values.back() - (order > 1 ? std::sqrt(order - 1) * values[order - 2] : 0)) /
        std::sqrt(order));
  return values;
}

double dot(std::span<const double> left, std::span<const double> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

template <class Entry>
NodeMatrix matrix_of(int size, const Entry& entry) {
  NodeMatrix matrix{size};
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) matrix(row, column) = entry(row, column);
  }
  return matrix;
}

/// `factor` times Aᵀ B.
NodeMatrix transposed_times(const NodeMatrix& left, const NodeMatrix& right, double factor = 1) {
  return matrix_of(left.size, [&](int row, int column) {
    double sum = 0;
    for (int at = 0; at < left.size; ++at) sum += left(at, row) * right(at, column);
    return factor * sum;
  });
}

/// From values times the roots of their shares, where the free energy is a sum of squares.
NodeMatrix for_values(const NodeMatrix& on_roots, std::span<const double> shares) {
  NodeMatrix matrix = matrix_of(on_roots.size, [&](int row, int column) {
    return on_roots(row, column) * std::sqrt(shares[column] / shares[row]);
  });
  // The largest sum of a row of the square, which is much nearer than that of the matrix.
  const NodeMatrix square = transposed_times(on_roots, on_roots);
  for (int row = 0; row < matrix.size; ++row) {
    double sum = 0;
    for (int column = 0; column < matrix.size; ++column) sum += std::abs(square(row, column));
    matrix.norm = std::max(matrix.norm, std::sqrt(sum));
  }
  return matrix;
}

/// Stieltjes' recurrence for the polynomials that are orthonormal over some weighted nodes.
struct Polynomials {
  std::vector<double> diagonal;
  std::vector<double> beside;
  std::vector<std::vector<double>> on_roots;  ///< Their values, times the roots of the weights.

  Polynomials(int count, std::span<const double> nodes, std::span<const double> weights) {
    std::vector<double> next;
    for (const double weight : weights) next.push_back(std::sqrt(weight));
    for (int order = 0; order < count; ++order) {
      const double size = std::sqrt(dot(next, next));
      if (order > 0) beside.push_back(size);
      for (double& value : next) value /= size;
      on_roots.push_back(next);
      for (std::size_t at = 0; at < nodes.size(); ++at) next[at] *= nodes[at];
      diagonal.push_back(dot(next, on_roots.back()));
      for (const std::vector<double>& earlier : on_roots) {
        const double overlap = dot(next, earlier);
        for (std::size_t at = 0; at < nodes.size(); ++at) next[at] -= overlap * earlier[at];
      }
    }
  }

  /// That of a Gauss rule at one of its nodes, where all add up to 1.
  double christoffel_weight(double node) const {
    double sum = 1;
    double before = 0;
    double value = 1;
    for (std::size_t order = 0; order < beside.size(); ++order) {
      const double next =
          ((node - diagonal[order]) * value - (order > 0 ? beside[order - 1] * before : 0)) /
          beside[order];
      before = std::exchange(value, next);
      sum += value * value;
    }
    return 1 / sum;
  }
};

}  // namespace

std::vector<double> NodeMatrix::times(std::span<const double> values) const {
  std::vector<double> result;
  for (int row = 0; row < size; ++row)
    result.push_back(dot(std::span(entries).subspan(1UL * row * size, size), values));
  return result;
}

Axis hermite_axis(int points) {
  Axis axis{.name = "v", .points = points, .boundary = Boundary::open};
  const std::vector<double> zeros = hermite_zeros(points);
  const double scale = std::min(1.0, highest_speed / zeros.back());
  for (const double zero : zeros) {
    const std::vector<double> functions = hermite_functions(points, zero);
    axis.nodes.push_back(scale * zero);
    axis.weights.push_back(scale / dot(functions, functions));
  }
  axis.min = axis.nodes.front();
  axis.max = axis.nodes.back();
  const std::vector<double> shares = maxwellian_shares(axis);
  for (const double all = std::reduce(shares.begin(), shares.end()); double& weight : axis.weights)
    weight /= all;
  return axis;
}

std::vector<double> maxwellian_shares(const Axis& v) {
  std::vector<double> shares;
  for (int node = 0; node < v.points; ++node)
    shares.push_back(v.weight(node) * std::exp(-std::pow(v.node(node), 2) / 2) /
                     std::sqrt(2 * std::numbers::pi));
  return shares;
}

HermiteOperators::HermiteOperators(const Axis& v, int power) {
  const int count = v.points;
  const std::vector<double> zeros = hermite_zeros(count);
  const double scale = v.max / zeros.back();
  const std::vector<double> shares = maxwellian_shares(v);
  NodeMatrix to_moments{count};
  for (int node = 0; node < count; ++node) {
    const std::vector<double> functions = hermite_functions(count, zeros[node]);
    for (int order = 0; order < count; ++order)
      to_moments(order, node) = functions[order] / std::sqrt(dot(functions, functions));
  }
  const auto moment = [&](int order, int node) {
    return order >= 0 && order < count ? to_moments(order, node) : 0;
  };
  const NodeMatrix slope =
      transposed_times(to_moments, matrix_of(count, [&](int order, int node) {
                         return (std::sqrt(order + 1) * moment(order + 1, node) -
                                 std::sqrt(order) * moment(order - 1, node)) /
                                (2 * scale);
                       }));

  // Narrowed functions only come near the Maxwellian. An antisymmetric mend makes its slope exact.
  const Polynomials kept(3, v.nodes, shares);
  const std::vector<double>& root = kept.on_roots[0];
  std::vector<double> error = slope.times(root);
  for (int node = 0; node < count; ++node) error[node] += v.node(node) / 2 * root[node];
  const NodeMatrix mended = matrix_of(count, [&](int row, int column) {
    return slope(row, column) - error[row] * root[column] + root[row] * error[column];
  });
  derivative = for_values(mended, shares);
  derivative.norm = zeros.back() / (2 * scale);

  const NodeMatrix lowering = matrix_of(count, [&](int row, int column) {
    return mended(row, column) + (row == column ? v.node(row) / 2 : 0);
  });
  diffusion = for_values(transposed_times(lowering, lowering, -1), shares);

  // A wave that runs up through the moments loses nine tenths of its amplitude on the way.
  const double highest = count - 1;
  const double fastest = std::log(10.0) * (power + 0.5) / std::sqrt(highest) * scale;
  NodeMatrix absorbed{count};
  for (int order = 3; order < count; ++order) {
    const std::span<const double> function =
        std::span(to_moments.entries).subspan(1UL * order * count, count);
    for (int node = 0; node < count; ++node) {
      double value = function[node];
      for (const std::vector<double>& conserved : kept.on_roots)
        value -= dot(function, conserved) * conserved[node];
      absorbed(order, node) = value * std::pow(order / highest, power / 2.0);
    }
  }
  absorber = for_values(transposed_times(absorbed, absorbed, -fastest), shares);
  absorber.norm = fastest;
}

Axis laguerre_axis(int points, double field) {
  const Axis fine = mu_axis(2 * points + 32, highest_perpendicular_energy / field);
  const Polynomials polynomials(points, fine.nodes, maxwellian_shares(fine, field));
  Axis axis{.name = "mu", .points = points, .max = fine.max, .boundary = Boundary::open};
  axis.nodes = polynomial_zeros(polynomials.diagonal, polynomials.beside);
  for (const double node : axis.nodes)
    axis.weights.push_back(polynomials.christoffel_weight(node) * std::exp(node * field) / field);
  return axis;
}

std::vector<double> maxwellian_shares(const Axis& mu, double field) {
  std::vector<double> shares;
  for (int node = 0; node < mu.points; ++node)
    shares.push_back(field * mu.weight(node) * std::exp(-mu.node(node) * field));
  return shares;
}

NodeMatrix mu_diffusion(const Axis& mu, double field) {
  const std::vector<double> shares = maxwellian_shares(mu, field);
  std::vector<double> products(mu.points, 1);
  for (int node = 0; node < mu.points; ++node) {
    for (int other = 0; other < mu.points; ++other)
      products[node] *= other == node ? 1 : mu.node(node) - mu.node(other);
  }
  NodeMatrix slope{mu.points};
  for (int row = 0; row < mu.points; ++row) {
    for (int column = 0; column < mu.points; ++column) {
      if (column == row) continue;
      slope(row, column) = products[row] / products[column] / (mu.node(row) - mu.node(column));
      slope(row, row) -= slope(row, column);
    }
  }
  const NodeMatrix flux = matrix_of(mu.points, [&](int row, int column) {
    // It ends with the axis, where the nodes crowd and would make it stiff.
    const double diffusivity = mu.node(row) / field * (1 - std::pow(mu.node(row) / mu.max, 8));
    return slope(row, column) * std::sqrt(diffusivity * shares[row] / shares[column]);
  });
  return for_values(transposed_times(flux, flux, -2), shares);
}

}  // namespace vlasta::inline models::flux_tube
