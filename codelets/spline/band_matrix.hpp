#pragma once

#include <vector>

#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

/// Appends `rows` to `tables` as SplineFactors reads them. If the matrix `settles`, its rows far
/// from the ends are those of a uniform line.
SplineFactors tabulate_factors(int bands, int points, std::vector<SplineRow> rows, bool settles,
                               std::vector<double>& tables);

/// A spline matrix that need not be symmetric: a band, and on a periodic line a dense border.
class BandMatrix {
 public:
  BandMatrix(int bands, int points, bool periodic);

  void add(int row, int column, double value) { at(row, column) += value; }
  /// Appends its tables to `tables`, and uses the matrix up. The rows of one that `is_uniform` away
  /// from its ends settle to those of `factorise_spline`.
  SplineFactors factorise(bool is_uniform, std::vector<double>& tables);

 private:
  double& at(int row, int column);
  void eliminate();

  int bands_;
  int points_;
  int band_rows_;
  std::vector<double> band_;
  std::vector<double> last_columns_;
  std::vector<double> last_rows_;
};

}  // namespace vlasta::inline codelets
