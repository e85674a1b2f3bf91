#pragma once

#include <vector>

#include "codelets/pca/weighting.hpp"
#include "solver/analysis/pca/state_product.hpp"

namespace vlasta::pca {

/// What `pca.moments` adds to a PCA. The calls are for rank 0, unless they say otherwise.
class MomentWeighting {
 public:
  explicit MomentWeighting(const Subject& subject);

  void apply_to_product(const Dimensions& size, Buffer& product);
  void apply_to_frame(const Dimensions& size, Buffer& trial, Buffer& shown);
  /// Collective. Leaves in `scatter` the squares of the state's moments, about those of the mean of
  /// rank 0's `frame`.
  void measure(Buffer& frame);
  Buffer& scatter() { return scatter_; }

  /// Turns an unpadded matrix of directions on the host into the shapes of f that they stand for.
  void undo(const Matrix& directions) const;

 private:
  const Subject& subject_;
  WeightingTable table_;
  std::vector<double> values_;
  Buffer constants_;
  StateProduct moments_;
  Buffer scatter_{1};
};

}  // namespace vlasta::pca
