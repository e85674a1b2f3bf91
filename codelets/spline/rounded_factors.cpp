#include "codelets/spline/rounded_factors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "codelets/spline/solve.hpp"

namespace vlasta::inline codelets {
namespace {

using FloatRow = SplineRowOf<float>;

/// A thirtieth of a float's rounding.
constexpr double negligible = 2e-9;

struct PlainLine {
  static constexpr int burst = 1;
  std::vector<double> values;

  double get(int node) const { return values[node]; }
  void set(int node, double value) { values[node] = value; }
  void after_burst() const {}
};

std::vector<double> coefficients_of_ones(const SplineFactors& factors) {
  PlainLine line{std::vector<double>(factors.points, 1)};
  if (factors.bands == 1) SplineSolver<1, PlainLine>(factors, line).solve();
  if (factors.bands == 2) SplineSolver<2, PlainLine>(factors, line).solve();
  return line.values;
}

FloatRow rounded(const SplineRow& exact) {
  const auto round = [](double factor) {
    return std::abs(factor) < negligible ? 0 : static_cast<float>(factor);
  };
  FloatRow row{};
  std::ranges::transform(exact.lower, row.lower, round);
  std::ranges::transform(exact.upper, row.upper, round);
  std::ranges::transform(exact.border, row.border, round);
  std::ranges::transform(exact.coupling, row.coupling, round);
  return row;
}

/// The first part is short, so that the rest counts even where no instruction fuses the two.
void set_pivot(FloatRow& row, double inverse_pivot) {
  const double grid = std::ldexp(1.0, std::ilogb(inverse_pivot) - 10);
  row.inverse_pivot = static_cast<float>(std::round(inverse_pivot / grid) * grid);
  row.pivot_rest = static_cast<float>(inverse_pivot - row.inverse_pivot);
}

/// Rounded factors would scale a line by the same few 10⁻⁸ at every step. So each pivot is the one
/// that, with the other factors as they were rounded, gives a constant its exact coefficients.
std::vector<FloatRow> rounded_rows(const SplineFactors& factors) {
  const std::vector<double> wanted = coefficients_of_ones(factors);
  std::vector<double> eliminated(factors.band_rows, 1);
  std::vector<FloatRow> rows;
  for (int index = 0; index < factors.band_rows; ++index) {
    const SplineRow& exact =
        factors
            .rows()[index - std::clamp(index - factors.steady.begin, 0, factors.rows_left_out())];
    FloatRow& row = rows.emplace_back(rounded(exact));
    double needed = wanted[index];
    for (int band = 0; band < factors.bands; ++band) {
      if (index > band) eliminated[index] -= row.lower[band] * eliminated[index - 1 - band];
      if (index + 1 + band < factors.band_rows)
        needed += row.upper[band] * wanted[index + 1 + band];
      if (band < factors.border_rows())
        needed += row.border[band] * wanted[factors.band_rows + band];
    }
    const double fitted = needed / eliminated[index];
    set_pivot(row,
              std::abs(fitted / exact.inverse_pivot - 1) < 1e-6 ? fitted : exact.inverse_pivot);
  }
  return rows;
}

bool is_like(FloatRow row, const FloatRow& other) {
  if (std::abs(row.pivot_rest - other.pivot_rest) > negligible * other.inverse_pivot) return false;
  row.pivot_rest = other.pivot_rest;
  return row == other;
}

/// Floats settle sooner than doubles. The ends are multiples of 8, as theirs are.
Range steady_rows(const std::vector<FloatRow>& rows) {
  const int count = static_cast<int>(rows.size());
  Range steady{count * 3 / 4, count * 3 / 4};
  if (count == 0) return steady;
  FloatRow limit = rows[steady.begin];
  std::ranges::fill(limit.border, 0);
  std::ranges::fill(limit.coupling, 0);
  while (steady.end < count && is_like(rows[steady.end], limit)) ++steady.end;
  while (steady.begin > 0 && is_like(rows[steady.begin - 1], limit)) --steady.begin;
  steady.end = steady.end / 8 * 8;
  steady.begin = std::min(round_up(steady.begin, 8), steady.end);
  return steady;
}

}  // namespace

SplineFactors round_factors(Precision precision, SplineFactors exact, std::vector<double>& tables,
                            std::size_t start) {
  if (precision == Precision::float64 || exact.bands == 0) return exact;
  SplineFactors factors = exact;
  exact.tables = &tables[start];
  std::vector<FloatRow> rows = rounded_rows(exact);
  factors.precision = precision;
  factors.steady = steady_rows(rows);
  // The steady row that stays is the one furthest from both ends.
  const auto first = rows.begin() + factors.steady.begin;
  if (!factors.steady.empty()) *first = first[factors.steady.size() / 2];
  if (!factors.steady.empty()) rows.erase(first + 1, first + factors.steady.size());
  tables.resize(start + factors.table_size());
  const std::size_t size = rows.size() * sizeof(FloatRow) / sizeof(double);
  if (size > 0) std::memcpy(&tables[tables.size() - size], rows.data(), size * sizeof(double));
  return factors;
}

}  // namespace vlasta::inline codelets
