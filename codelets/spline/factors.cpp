#include "codelets/spline/factors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "codelets/interpolation/stencil.hpp"
#include "codelets/spline/band_matrix.hpp"

namespace vlasta::inline codelets {
namespace {

/// The B-spline at `distance` nodes from its centre.
double b_spline_at(int bands, int distance) {
  double weights[2 * max_bands + 2] = {};
  if (bands == 1) b_spline_weights<4>(0, weights);
  if (bands == 2) b_spline_weights<6>(0, weights);
  return weights[bands + distance];
}

/// What the rows tend to, far from the ends. Its last bits are chosen so that a solve keeps a
/// line's sum as nearly as doubles can: the error would be the same at every step, and pile up.
SplineRow limit_row(int bands) {
  std::vector<double> poles = spline_poles(bands);
  poles.resize(max_bands);
  SplineRow best{};
  long double least_error = 1;
  for (int nudge = -6; nudge <= 6; ++nudge) {
    const double first = -(poles[0] + poles[1]) + nudge * 0x1p-54;
    const double second = poles[0] * poles[1];
    const long double gain = (1.0L + first + second) * (1.0L + first + second);
    const auto inverse_pivot = static_cast<double>(gain);
    if (std::abs(gain - inverse_pivot) >= least_error) continue;
    least_error = std::abs(gain - inverse_pivot);
    best = {{first, second}, {first, second}, {}, {}, inverse_pivot};
  }
  return best;
}

/// Gives the factors that have converged their limits.
SplineRow settled(SplineRow row, const SplineRow& limit) {
  const auto settle = [](double& factor, double end) {
    if (std::abs(factor - end) <= 4e-15 * std::abs(end)) factor = end;
  };
  settle(row.inverse_pivot, limit.inverse_pivot);
  for (int band = 0; band < max_bands; ++band) {
    settle(row.lower[band], limit.lower[band]);
    settle(row.upper[band], limit.upper[band]);
  }
  return row;
}

/// The last run of rows at the limit. Its ends are multiples of 8, the longest burst of any kernel.
Range steady_rows(const std::vector<SplineRow>& rows, const SplineRow& limit) {
  int end = static_cast<int>(rows.size());
  while (end > 0 && rows[end - 1] != limit) --end;
  int begin = end = end / 8 * 8;
  while (begin > 0 && rows[begin - 1] == limit) --begin;
  return {round_up(begin, 8), end};
}

template <class Entry>
void append(std::vector<double>& tables, const std::vector<Entry>& entries) {
  const std::size_t start = tables.size();
  const std::size_t bytes = std::span(entries).size_bytes();
  tables.resize(start + bytes / sizeof(double));
  if (bytes > 0) std::memcpy(&tables[start], entries.data(), bytes);
}

}  // namespace

std::vector<double> spline_poles(int bands) {
  // With s = z + 1/z the symbols are s + 4 and s² + 26 s + 64.
  std::vector<double> poles =
      bands == 1 ? std::vector{-4.0} : std::vector{-13 + std::sqrt(105.0), -13 - std::sqrt(105.0)};
  for (double& pole : poles) pole = 2 / (pole - std::sqrt(pole * pole - 4));
  return poles;
}

std::vector<SplineGhost> spline_ghosts(int bands) {
  std::vector<double> poles = spline_poles(bands);
  poles.resize(max_bands);
  const double sum = poles[0] + poles[1];
  const double product = poles[0] * poles[1];
  std::vector<SplineGhost> ghosts(spline_reach(bands));
  for (int inner = 0; inner < bands; ++inner) {
    double nearer = inner == 0 ? 1 : 0;
    double further_in = inner == 1 ? 1 : 0;
    for (SplineGhost& ghost : ghosts) {
      ghost.value[inner] = sum * nearer - product * further_in;
      further_in = std::exchange(nearer, ghost.value[inner]);
    }
    double tail = 0;
    for (auto ghost = ghosts.rbegin(); ghost != ghosts.rend(); ++ghost) {
      ghost->tail[inner] = tail += ghost->value[inner];
    }
  }
  return ghosts;
}

SplineFactors tabulate_factors(int bands, int points, std::vector<SplineRow> rows, bool settles,
                               std::vector<double>& tables) {
  const int count = static_cast<int>(rows.size());
  SplineFactors factors{bands, points, count, {}};
  if (settles) {
    const SplineRow limit = limit_row(bands);
    for (SplineRow& row : rows) row = settled(row, limit);
    factors.steady = steady_rows(rows, limit);
  }
  append(tables, spline_ghosts(bands));
  rows.erase(rows.begin() + factors.steady.begin,
             rows.begin() + factors.steady.begin + factors.rows_left_out());
  append(tables, rows);
  return factors;
}

SplineFactors factorise_spline(int bands, int points, bool periodic, std::vector<double>& tables) {
  if (bands == 0) return {.points = points, .band_rows = points, .steady = {}};
  BandMatrix matrix(bands, points, periodic);
  const std::vector<SplineGhost> ghosts = spline_ghosts(bands);
  for (int row = 0; row < points; ++row) {
    for (int column = row - bands; column <= row + bands; ++column) {
      const double value = b_spline_at(bands, column - row);
      if (periodic || (column >= 0 && column < points)) {
        matrix.add(row, wrap(column, points), value);
        continue;
      }
      const SplineGhost& ghost = ghosts[column < 0 ? -1 - column : column - points];
      for (int inner = 0; inner < bands; ++inner)
        matrix.add(row, column < 0 ? inner : points - 1 - inner, value * ghost.value[inner]);
    }
  }
  return matrix.factorise(/*is_uniform=*/true, tables);
}

}  // namespace vlasta::inline codelets
