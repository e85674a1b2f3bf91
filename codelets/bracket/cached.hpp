#pragma once

#include <cstddef>

#include "codelets/bracket/waves.hpp"
#include "codelets/fft/batch.hpp"

namespace vlasta::inline codelets {

/// The bracket on a CPU. No padded plane of g is ever whole: a few of its columns at a time go to
/// real space, are multiplied and come back, all within the nearest cache.
class CachedBracket {
 public:
  CachedBracket(const WavePlane& plane, int velocities);

  static std::size_t scratch_size(const WavePlane& waves);
  void run(Cpu& device, const BracketBatch& batch, const Strip& g, const Strip& result) const;

 private:
  class Pass;

  WavePlane plane_;  ///< With a padding of its own.
  int velocities_;
  FftBatch backward_x_;
  FftBatch backward_y_;
  FftBatch forward_y_;
  FftBatch forward_x_;
};

}  // namespace vlasta::inline codelets
