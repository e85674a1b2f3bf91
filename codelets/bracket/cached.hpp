#pragma once

#include <cstddef>

#include "codelets/bracket/waves.hpp"
#include "codelets/fft/batch.hpp"

namespace vlasta::inline codelets {

/// The bracket on a CPU. No padded plane of g is ever whole: a few of its columns at a time go to
/// real space, are multiplied and come back, all within the nearest cache.
class CachedBracket {
 public:
  explicit CachedBracket(const BracketShape& shape);

  static std::size_t scratch_size(const BracketShape& shape);
  template <class Real>
  void run(Cpu& device, const BracketBatch& batch, const StripOf<Real>& g,
           const StripOf<Real>& result) const;

 private:
  template <class Real>
  class Pass;

  BracketShape shape_;  ///< With a padding of its own.
  FftBatch backward_x_;
  FftBatch backward_y_;
  FftBatch forward_y_;
  FftBatch forward_x_;
};

}  // namespace vlasta::inline codelets
