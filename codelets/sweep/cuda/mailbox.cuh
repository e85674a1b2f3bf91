#pragma once

#include "codelets/spline/piece.hpp"

namespace vlasta::inline codelets {

/// Where the pieces of a block leave their sums for each other, in shared memory.
template <int Bands, class Real>
struct Mailbox {
  using Sums = DecayingSums<Bands, Real>;
  /// Each of the sums has an array of its own, so that a warp's slots lie side by side.
  static constexpr int arrays = 2 * Bands + 1;

  Real* values;
  int slots;

  __device__ void post(int slot, const Sums& sums) const {
    VLASTA_UNROLL
    for (int back = 0; back <= Bands; ++back) {
      values[2 * back * slots + slot] = sums.downwards[back];
      if (back < Bands) values[(2 * back + 1) * slots + slot] = sums.upwards[back];
    }
  }

  __device__ Sums read(int slot) const {
    Sums sums;
    VLASTA_UNROLL
    for (int back = 0; back <= Bands; ++back) {
      sums.downwards[back] = values[2 * back * slots + slot];
      if (back < Bands) sums.upwards[back] = values[(2 * back + 1) * slots + slot];
    }
    return sums;
  }

  /// For the piece that posted to `slot`, in a line whose pieces are `step` slots apart.
  __device__ Sums around(const CutLine<Bands, Real>& line, int piece, int slot, int step) const {
    return sums_around(line, piece, [&](int other) { return read(slot + (other - piece) * step); });
  }
};

}  // namespace vlasta::inline codelets
