#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "solver/io/stored_arrays.hpp"

namespace vlasta::inline io {

/// One file of a time series.
struct Frame {
  std::string file;  ///< Relative to the index.
  double time = 0;
  const std::vector<ArrayOutline>* arrays = nullptr;
};

/// Writes an XDMF index of the arrays with one to three axes: one time series for each group and
/// set of axes. Arrays named x and y give the places of the nodes of theirs.
void write_xdmf(std::ostream& out, const std::vector<Frame>& frames);

}  // namespace vlasta::inline io
