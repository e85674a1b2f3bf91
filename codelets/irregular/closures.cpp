#include "codelets/irregular/closures.hpp"

#include <lapacke.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {
namespace {

using Vector = std::vector<double>;

/// For each of `targets`, the shortest x with `entry` · x = target.
template <class Entry>
std::vector<Vector> solve(int rows, int columns, const Entry& entry, std::vector<Vector> targets) {
  Vector matrix;
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) matrix.push_back(entry(row, column));
  }
  for (Vector& target : targets) {
    Vector factors = matrix;
    target.resize(columns);
    if (LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', rows, columns, 1, factors.data(), rows, target.data(),
                      columns) != 0) {
      throw std::logic_error("LAPACK could not find the end condition of a line");
    }
  }
  return targets;
}

/// The ghosts that solve `entry` · ghosts = `source` · coefficients.
template <class Entry, class Source>
std::vector<Vector> ghosts_from(int count, int terms, const Entry& entry, const Source& source) {
  std::vector<Vector> columns(terms, Vector(count));
  for (int term = 0; term < terms; ++term) {
    for (int ghost = 0; ghost < count; ++ghost) columns[term][ghost] = source(ghost, term);
  }
  columns = solve(count, count, entry, columns);
  std::vector<Vector> ghosts(count, Vector(terms));
  for (int term = 0; term < terms; ++term) {
    for (int ghost = 0; ghost < count; ++ghost) ghosts[ghost][term] = columns[term][ghost];
  }
  return ghosts;
}

/// The spline is zero at all the nodes outside.
EndCondition open_end(Interpolation scheme, const Knots& knots) {
  const int bands = bands_of(scheme);
  return {bands,
          {},
          ghosts_from(
              spline_reach(bands) + taps_of(scheme) / 2, bands,
              [&](int node, int ghost) { return knots.collocation(-1 - node, -1 - ghost); },
              [&](int node, int term) { return -knots.collocation(-1 - node, term); })};
}

/// A ghost is that of a polynomial near the first `nodes` values. Interpolating them is unstable
/// for an inflow beyond degree 3, so there the polynomial is fitted to more of them, and `blend`
/// says how much of what it misses is continued at degree 3 and at degree 4. These choices leave no
/// growing mode on uniform and smoothly stretched grids.
struct Extrapolation {
  int degree;
  int nodes;
  std::array<double, 2> blend;
};

Extrapolation extrapolation_for(Interpolation scheme) {
  if (taps_of(scheme) == 4) return {3, 4, {0, 0}};
  if (scheme == Interpolation::spline5) return {5, 14, {0.25, 0.75}};
  return {5, 12, {0, 0}};
}

/// The coefficient of node `ghost`, from the first values.
Vector extrapolate(Interpolation scheme, const Knots& knots, int ghost) {
  const Extrapolation rule = extrapolation_for(scheme);
  const auto scaled = [&](int node) {
    return (knots[node] - knots[rule.nodes / 2]) / (knots[rule.nodes - 1] - knots[0]);
  };
  const auto power_at = [&](int power, int node) { return std::pow(scaled(node), power); };
  // A B-spline coefficient of x^p is the mean product of p of its inner knots.
  const int bands = bands_of(scheme);
  Vector wanted(rule.degree + 1);
  wanted[0] = 1;
  for (int count = 1; count <= rule.degree; ++count) {
    const double knot = scaled(bands == 0 ? ghost : ghost - bands + count - 1);
    for (int power = count; power > 0; --power)
      wanted[power] = ((count - power) * wanted[power] + power * knot * wanted[power - 1]) / count;
  }
  Vector weights(rule.nodes);
  const auto add = [&](double share, int powers, int nodes, Vector target) {
    target.resize(powers);
    const Vector part = solve(powers, nodes, power_at, {target})[0];
    for (int node = 0; node < nodes; ++node) weights[node] += share * part[node];
  };
  for (const int index : {0, 1}) {
    if (rule.blend[index] != 0) add(rule.blend[index], 4 + index, 4 + index, wanted);
  }
  for (int power = 0; power <= rule.degree; ++power) {
    for (int node = 0; node < rule.nodes; ++node)
      wanted[power] -= weights[node] * power_at(power, node);
  }
  add(1, rule.degree + 1, rule.nodes, wanted);
  return weights;
}

EndCondition absorbing_end(Interpolation scheme, const Knots& knots) {
  const int bands = bands_of(scheme);
  const int count = taps_of(scheme) / 2;
  const int nodes = extrapolation_for(scheme).nodes;
  std::vector<Vector> from_values;
  for (int ghost = 0; ghost < count; ++ghost)
    from_values.push_back(extrapolate(scheme, knots, -1 - ghost));
  EndCondition end{nodes + bands, std::vector(bands, Vector(nodes + bands)), {}};
  for (int row = 0; row < bands; ++row) {
    end.right_side[row][row] = 1;
    for (int ghost = 0; ghost < bands; ++ghost) {
      for (int node = 0; node < nodes; ++node)
        end.right_side[row][node] -= knots.collocation(row, -1 - ghost) * from_values[ghost][node];
    }
  }
  // After the solve the values are gone, so each is written as its sum of coefficients.
  const auto through_values = [&](int ghost, int column) {
    double sum = 0;
    for (int node = 0; node < nodes; ++node)
      sum += from_values[ghost][node] * knots.collocation(node, column);
    return sum;
  };
  end.ghosts = ghosts_from(
      count, end.terms,
      [&](int row, int ghost) { return (row == ghost ? 1 : 0) - through_values(row, -1 - ghost); },
      through_values);
  return end;
}

}  // namespace

EndCondition low_end_condition(Interpolation scheme, const Knots& knots) {
  if (knots.end(0) == LineEnd::periodic) return {};
  return knots.end(0) == LineEnd::open ? open_end(scheme, knots) : absorbing_end(scheme, knots);
}

}  // namespace vlasta::inline codelets
