#pragma once

#include <array>
#include <vector>

#include "codelets/irregular/line_shape.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// The nodes of an irregular line with what lies behind its mirrors, and the B-splines on them.
class Knots {
 public:
  /// `[tap][power]`, in the fraction of a cell.
  using Polynomials = std::array<std::array<double, 6>, 6>;

  Knots(Interpolation scheme, const LineShape& shape);

  int points() const { return static_cast<int>(nodes_.size()); }
  Range kept() const { return kept_; }
  /// At the far end of what a mirror shows, the line is open, or meets the other wall's image.
  LineEnd end(int side) const { return ends_[side]; }
  /// At any index. Past an end that is not periodic, the last spacing goes on.
  double operator[](int index) const;
  /// The same line from its high end.
  Knots reversed() const;

  /// Tap k is the B-spline of node `cell - bands + k`.
  Polynomials b_splines(int cell) const;
  /// What the coefficient of `column` adds to the value at `node`.
  double collocation(int node, int column) const;

 private:
  int bands_;
  Range kept_;
  std::array<LineEnd, 2> ends_;
  std::vector<double> nodes_;
};

}  // namespace vlasta::inline codelets
