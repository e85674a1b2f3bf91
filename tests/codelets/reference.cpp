#include "tests/codelets/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>

namespace vlasta::reference {
namespace {

using Real = long double;
using Index = std::int64_t;
using Nodes = std::function<Real(Index)>;

/// Far enough for any spline to have decayed to nothing.
constexpr Index padding = 70;

/// The polynomial through the nodes from `first` to `last`, by Neville's scheme.
Real polynomial(const Nodes& value, Index first, Index last, Index cell, Real t) {
  std::vector<Real> table;
  for (Index node = first; node <= last; ++node) table.push_back(value(cell + node));
  for (Index span = 1; span <= last - first; ++span) {
    for (Index at = 0; at + span <= last - first; ++at) {
      table[at] =
          ((t - (first + at)) * table[at + 1] - (t - (first + at + span)) * table[at]) / span;
    }
  }
  return table[0];
}

/// The centred B-spline, as a sum of truncated powers.
Real b_spline(int degree, Real x) {
  Real sum = 0;
  Real term = 1;
  for (int factor = 2; factor <= degree; ++factor) term /= factor;
  for (int knot = 0; knot <= degree + 1; ++knot) {
    const Real distance = (degree + 1) / 2.0L - std::abs(x) - knot;
    Real power = 1;
    for (int factor = 0; factor < degree; ++factor) power *= distance;
    if (distance > 0) sum += term * power;
    term *= -Real(degree + 1 - knot) / (knot + 1);
  }
  return sum;
}

/// Gauss–Seidel sweeps on a stretch of the endless line, whose ends are too far away to matter.
std::vector<Real> spline_coefficients(int degree, const Nodes& value, Index points) {
  const Real near = b_spline(degree, 1);
  const Real far = b_spline(degree, 2);
  const Real centre = b_spline(degree, 0);
  std::vector<Real> c(points + 2 * padding);
  std::vector<Real> values;
  for (Index at = 0; at < std::ssize(c); ++at) values.push_back(value(at - padding));
  for (int sweep = 0; sweep < (degree == 3 ? 40 : 150); ++sweep) {
    for (Index at = 2; at + 2 < std::ssize(c); ++at) {
      c[at] =
          (values[at] - near * (c[at - 1] + c[at + 1]) - far * (c[at - 2] + c[at + 2])) / centre;
    }
  }
  return c;
}

Nodes extended(const std::vector<Real>& values, Index first, Index period) {
  return [values, first, period](Index node) {
    if (period > 0) node = (node % period + period) % period;
    return node >= first && node - first < std::ssize(values) ? values[node - first] : 0;
  };
}

}  // namespace

Shifted shift(Interpolation scheme, const std::vector<double>& line, bool periodic, double cells) {
  const Index points = std::ssize(line);
  const Index period = periodic ? points : 0;
  const int degree = interpolation_names[static_cast<int>(scheme)].back() - '0';
  const bool is_spline = interpolation_names[static_cast<int>(scheme)].starts_with("spline");
  const auto whole = static_cast<Index>(std::floor(cells));
  const Real t = cells - std::floor(cells);
  Nodes value = extended({line.begin(), line.end()}, 0, period);
  if (is_spline) value = extended(spline_coefficients(degree, value, points), -padding, period);

  const auto in_cell = [&](Index cell) {
    if (scheme == Interpolation::hermite5) {
      return (1 - t) * polynomial(value, -2, 2, cell, t) + t * polynomial(value, -1, 3, cell, t);
    }
    if (!is_spline) return polynomial(value, -degree / 2, degree / 2 + 1, cell, t);
    Real sum = 0;
    for (Index node = -3; node <= 3; ++node) sum += value(cell + node) * b_spline(degree, t - node);
    return sum;
  };
  Shifted shifted;
  for (Index node = 0; node < points; ++node) {
    shifted.values.push_back(static_cast<double>(in_cell(node + whole)));
  }
  Real outflow = 0;
  const Index reach = is_spline ? padding : 6;
  for (Index cell = -reach; !periodic && cell < points + reach; ++cell) {
    if (cell - whole < 0 || cell - whole >= points) outflow += in_cell(cell);
  }
  shifted.outflow = static_cast<double>(outflow);
  return shifted;
}

Shifted shift_positive(Interpolation scheme, const std::vector<double>& line, bool periodic,
                       double cells) {
  const Nodes value = extended({line.begin(), line.end()}, 0, periodic ? std::ssize(line) : 0);
  const auto whole = static_cast<Index>(std::floor(cells));
  const double t = cells - std::floor(cells);
  // What a lone 1 makes flow past each node, beyond what linear interpolation does.
  constexpr Index reach = 48;
  std::vector<double> flows(2 * reach + 1);
  flows[reach] = 1;
  flows = shift(scheme, flows, false, t).values;
  flows[reach] -= 1 - t;
  flows[reach - 1] -= t;
  std::partial_sum(flows.begin(), flows.end(), flows.begin());

  const auto linear = [&](Index node) {
    return (1 - t) * value(node + whole) + t * value(node + whole + 1);
  };
  const auto from_next = [&](Index node) {
    Real flow = 0;
    for (Index apart = -reach; apart <= reach; ++apart)
      flow += flows[reach + apart] * value(node + whole - apart);
    return std::clamp(flow, -linear(node) / 2, linear(node + 1) / 2);
  };
  Shifted shifted;
  Real lost = 0;
  for (Index node = 0; node < std::ssize(line); ++node) {
    const Real result = linear(node) + from_next(node) - from_next(node - 1);
    shifted.values.push_back(static_cast<double>(result));
    lost += line[node] - result;
  }
  shifted.outflow = periodic ? 0 : static_cast<double>(lost);
  return shifted;
}

}  // namespace vlasta::reference
