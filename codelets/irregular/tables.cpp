#include "codelets/irregular/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "codelets/irregular/closures.hpp"
#include "codelets/irregular/damping.hpp"
#include "codelets/spline/band_matrix.hpp"
#include "codelets/spline/solve.hpp"

namespace vlasta::inline codelets {
namespace {

/// Gregory's end weights, which keep the order of cubics and of quintics.
std::vector<double> rim_weights(Interpolation scheme) {
  if (taps_of(scheme) == 4) return {3.0 / 8, 7.0 / 6, 23.0 / 24};
  return {95.0 / 288, 317.0 / 240, 23.0 / 30, 793.0 / 720, 157.0 / 160};
}

struct HostLine {
  static constexpr int burst = 1;
  std::vector<double>& values;

  double get(int node) const { return values[node]; }
  void set(int node, double value) const { values[node] = value; }
  void after_burst() const {}
};

/// The factors, as `IrregularAxis::row_slot` finds them.
std::vector<double> interleaved_rows(const IrregularAxis& axis) {
  const int bands = axis.spline.bands;
  std::vector<double> table(2UL * axis.row_slot(0, 2 * bands));
  for (int index = 0; index < axis.spline.band_rows; ++index) {
    const SplineRow& row = axis.spline.rows()[index];
    const std::array<TwoValues, 4> pairs{{{row.lower[0], row.inverse_pivot},
                                          {row.upper[0], row.border[0]},
                                          {row.lower[1], 0},
                                          {row.upper[1], row.border[1]}}};
    for (int pair = 0; pair < 2 * bands; ++pair) {
      table[2UL * axis.row_slot(index, pair)] = pairs[pair].first;
      table[2UL * axis.row_slot(index, pair) + 1] = pairs[pair].second;
    }
  }
  return table;
}

/// As fine as the finest cell, within reason. Returns the table of `IrregularAxis::bin_of`.
std::vector<double> cut_into_bins(const Knots& knots, IrregularAxis& axis) {
  const Range cells = axis.cells();
  const double length = knots[cells.end] - knots[cells.begin];
  double finest = length;
  for (int cell = cells.begin; cell < cells.end; ++cell)
    finest = std::min(finest, knots[cell + 1] - knots[cell]);
  axis.bins = static_cast<int>(std::min(length / finest + 2, 8.0 * axis.points));
  axis.first_bin = knots[cells.begin];
  axis.bins_a_cell = axis.bins / length;
  std::vector<double> table;
  for (int bin = 0, cell = cells.begin; bin < axis.bins; ++bin) {
    const int first = cell;
    const double end = axis.first_bin + (bin + 1) / axis.bins_a_cell;
    while (cell + 1 < cells.end && knots[cell + 1] < end) ++cell;
    table.push_back(cell == first ? INFINITY : (cell == first + 1 ? knots[cell] : NAN));
    table.push_back(first);
  }
  return table;
}

template <int Order>
std::vector<double> damping_rows(const LineShape& shape, std::span<const double> weights) {
  std::vector<DampingRow<Order>> rows(shape.points);
  for (int node = 0; node < shape.points; ++node) {
    DampingRow<Order>& row = rows[node];
    if (weights[node] > 0) row.inverse_weight = 1 / weights[node];
    if (node + Order >= shape.points) continue;
    const double least = std::ranges::min(weights.subspan(node, Order + 1));
    if (least <= 0) continue;
    row.inverse_cell = 1 / least;
    double size = 0;
    for (int tap = 0; tap <= Order; ++tap) {
      row.difference[tap] = 1;
      for (int other = 0; other <= Order; ++other) {
        if (other != tap) row.difference[tap] /= shape.node(node + tap) - shape.node(node + other);
      }
      size += std::abs(row.difference[tap]);
    }
    for (double& entry : row.difference) entry /= size;
  }
  std::vector<double> table(rows.size() * sizeof(rows[0]) / sizeof(double));
  std::memcpy(table.data(), rows.data(), table.size() * sizeof(double));
  return table;
}

class AxisBuilder {
 public:
  AxisBuilder(Interpolation scheme, const LineShape& shape)
      : scheme_(scheme),
        bands_(bands_of(scheme)),
        shape_(shape),
        knots_(scheme, shape),
        ends_{low_end_condition(scheme, knots_), low_end_condition(scheme, knots_.reversed())} {}

  std::vector<double> weights() const {
    if (!shape_.is_uniform()) return spline_integrals();
    std::vector<double> weights(shape_.points, 1);
    for (const int side : {0, 1}) {
      const auto rim =
          shape_.ends[side] == LineEnd::mirror ? std::vector{0.5} : rim_weights(scheme_);
      side == 0 ? void(std::ranges::copy(rim, weights.begin()))
                : void(std::ranges::copy(rim, weights.rbegin()));
    }
    return weights;
  }

  IrregularAxis tabulate(std::vector<double>& tables) const {
    const auto next_table = [&] {
      tables.resize(round_up<std::size_t>(tables.size(), 16));
      return static_cast<int>(tables.size());
    };
    const auto append = [&](const std::vector<double>& values) {
      tables.insert(tables.end(), values.begin(), values.end());
    };
    IrregularAxis axis{scheme_,
                       shape_.is_uniform(),
                       knots_.points(),
                       knots_.kept(),
                       {shape_.ends[0], shape_.ends[1]},
                       {},
                       static_cast<int>(rim_weights(scheme_).size()),
                       {}};
    axis.spline_at = next_table();
    if (bands_ > 0) axis.spline = matrix(false).factorise(axis.uniform, tables);
    for (const int side : {0, 1}) {
      const EndCondition& end = ends_[side];
      axis.closures[side] = {knots_.end(side), end.terms, next_table()};
      for (const std::vector<double>& row : end.right_side) append(row);
      tables.resize(axis.closures[side].table_at + bands_ * end.terms);
      for (int ghost = 0; end.terms > 0 && ghost < taps_of(scheme_) / 2; ++ghost)
        append(end.ghosts[ghost]);
    }
    const std::vector<double> shares = weights();
    axis.weights_at = next_table();
    append(shares);
    // Lagrange's stencils lean upwind, and so damp in proportion to the shift.
    if (shape_.damps && (bands_ > 0 || scheme_ == Interpolation::hermite5)) {
      axis.damped_below = std::ranges::max(shares) / 2;
      axis.damping_at = next_table();
      append(taps_of(scheme_) == 4 ? damping_rows<4>(shape_, shares)
                                   : damping_rows<6>(shape_, shares));
    }
    if (axis.uniform) return axis;
    axis.cuts_at = next_table();
    tables.push_back(0);
    for (const double share : shares) tables.push_back(tables.back() + share);
    axis.nodes_at = next_table();
    for (int node = -1; node <= axis.points; ++node) tables.push_back(knots_[node]);
    axis.pieces_at = next_table();
    append(pieces());
    axis.rows_at = next_table();
    append(interleaved_rows(bound(axis, tables.data())));
    axis.bins_at = next_table();
    append(cut_into_bins(knots_, axis));
    return axis;
  }

 private:
  /// Calls `add(node, share)` for the coefficients inside that the one at `index` is made of.
  template <class Add>
  void resolve(int index, const Add& add) const {
    const int points = knots_.points();
    if (knots_.end(0) == LineEnd::periodic) return add(wrap(index, points), 1.0);
    if (index >= 0 && index < points) return add(index, 1.0);
    const bool high = index > 0;
    const EndCondition& end = ends_[high ? 1 : 0];
    for (int term = 0; term < end.terms; ++term)
      add(high ? points - 1 - term : term, end.ghosts[high ? index - points : -1 - index][term]);
  }

  BandMatrix matrix(bool transposed) const {
    const int points = knots_.points();
    BandMatrix matrix(bands_, points, knots_.end(0) == LineEnd::periodic);
    for (int row = 0; row < points; ++row) {
      const Knots::Polynomials splines = knots_.b_splines(row);
      for (int index = row - bands_; index <= row + bands_; ++index) {
        const bool is_ghost = index < 0 || index >= points;
        if (is_ghost && knots_.end(index < 0 ? 0 : 1) == LineEnd::absorbing) continue;
        resolve(index, [&](int column, double share) {
          matrix.add(transposed ? column : row, transposed ? row : column,
                     share * splines[index - row + bands_][0]);
        });
      }
    }
    return matrix;
  }

  /// Over the axis, of the spline that each coefficient inside makes alone.
  std::vector<double> coefficient_integrals() const {
    const int tails = shape_.ends[0] == LineEnd::open ? spline_reach(bands_) : 0;
    const int closing = shape_.ends[0] == LineEnd::periodic ? 1 : 0;
    std::vector<double> integrals(knots_.points());
    const Range kept = knots_.kept();
    for (int cell = kept.begin - tails; cell < kept.end - 1 + tails + closing; ++cell) {
      const Knots::Polynomials splines = knots_.b_splines(cell);
      for (int tap = 0; tap < taps_of(scheme_); ++tap) {
        double mean = 0;
        for (int power = 0; power < taps_of(scheme_); ++power)
          mean += splines[tap][power] / (power + 1);
        resolve(cell - bands_ + tap, [&](int node, double share) {
          integrals[node] += share * mean * (knots_[cell + 1] - knots_[cell]);
        });
      }
    }
    return integrals;
  }

  /// The steps from values to coefficients, transposed and backwards.
  std::vector<double> spline_integrals() const {
    std::vector<double> solved = coefficient_integrals();
    std::vector<double> tables;
    SplineFactors factors = matrix(true).factorise(false, tables);
    factors.tables = tables.data();
    HostLine line{solved};
    bands_ == 1 ? SplineSolver<1, HostLine>(factors, line).solve()
                : SplineSolver<2, HostLine>(factors, line).solve();
    const int points = knots_.points();
    std::vector<double> unfolded = solved;
    for (const int side : {0, 1}) {
      const auto node = [&](int depth) { return side == 0 ? depth : points - 1 - depth; };
      for (int row = 0; row < std::ssize(ends_[side].right_side); ++row) {
        unfolded[node(row)] -= solved[node(row)];
        for (int term = 0; term < ends_[side].terms; ++term)
          unfolded[node(term)] += ends_[side].right_side[row][term] * solved[node(row)];
      }
    }
    // A line and its opposite have the same weights, so what lies behind a mirror folds back.
    const int cells = shape_.points - 1;
    std::vector<double> weights(shape_.points);
    for (int node = 0; node < points; ++node) {
      const int turned = wrap(node - knots_.kept().begin, 2 * cells);
      weights[std::min(turned, 2 * cells - turned)] += unfolded[node];
    }
    return weights;
  }

  /// As `IrregularAxis::piece` reads them.
  std::vector<double> pieces() const {
    const int taps = taps_of(scheme_);
    const std::size_t cells = knots_.points() + 1;
    std::vector<double> table(cells * (taps == 4 ? Piece<4>::size : Piece<6>::size));
    for (int cell = -1; cell < knots_.points(); ++cell) {
      const Knots::Polynomials splines = knots_.b_splines(cell);
      std::vector<double> entries{knots_[cell], 1 / (knots_[cell + 1] - knots_[cell]),
                                  splines[0][0], splines[taps - 1][taps - 1]};
      for (int tap = 1; tap < taps - 2; ++tap)
        entries.insert(entries.end(), splines[tap].begin(), splines[tap].begin() + taps);
      for (std::size_t index = 0; index < entries.size(); ++index)
        table[2 * (index / 2 * cells + cell + 1) + index % 2] = entries[index];
    }
    return table;
  }

  Interpolation scheme_;
  int bands_;
  const LineShape& shape_;
  Knots knots_;
  std::array<EndCondition, 2> ends_;
};

}  // namespace

std::vector<double> quadrature_weights(Interpolation scheme, const LineShape& shape) {
  return AxisBuilder(scheme, shape).weights();
}

IrregularAxis tabulate_axis(Interpolation scheme, const LineShape& shape,
                            std::vector<double>& tables) {
  return AxisBuilder(scheme, shape).tabulate(tables);
}

}  // namespace vlasta::inline codelets
