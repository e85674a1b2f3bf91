#pragma once

#include "codelets/common/strip.hpp"
#include "codelets/pca/matrix.hpp"

namespace vlasta::pca {

/// Values of a strip less their mean, as a matrix of doubles that BLAS can take: some members of
/// one side by some of the other. Cells that lie outside the strip are zero.
struct Panel {
  Side down;
  Side across;  ///< The side that has the state's fastest axis.
  int first_down = 0;
  int first_across = 0;
  bool features_go_down = false;
  Cell strip_origin{};
  const double* mean = nullptr;  ///< For each feature.
  Matrix matrix;

  /// The part of a cell of the strip that each side gives.
  VLASTA_FORMULA Cell cell_of_row(int row) const {
    const Cell cell = down.cell(first_down + row);
    return {cell.row - strip_origin.row, cell.column - strip_origin.column};
  }
  VLASTA_FORMULA Cell cell_of_column(int column) const {
    return across.cell(first_across + column);
  }
  VLASTA_FORMULA const double* mean_of_row(int row) const {
    return mean + down.index(first_down + row);
  }
  VLASTA_FORMULA const double* mean_of_column(int column) const {
    return mean + across.index(first_across + column);
  }
};

/// For a strip whose items lie side by side.
template <class Real>
void fill_panel(Cpu& device, const StripOf<Real>& strip, const Panel& panel);
template <class Real>
void fill_panel(Cuda& device, const StripOf<Real>& strip, const Panel& panel);

}  // namespace vlasta::pca
