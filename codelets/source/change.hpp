#pragma once

#include <cstdint>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

/// What a source and a sink do to f in some time: f ← f − loss f + gain × shape.
struct SourceChange {
  const double* loss = nullptr;  ///< This and `gain` are over space.
  const double* gain = nullptr;
  const double* shape = nullptr;  ///< Over the velocities.

  template <class Real>
  VLASTA_FORMULA Real of(Real f, std::int64_t velocity, std::int64_t point) const {
    return static_cast<Real>(f + (gain[point] * shape[velocity] - loss[point] * f));
  }
};

/// Whether the moments of a pass that also changes f are those before or after the change.
enum class Summed { before, after };

}  // namespace vlasta::inline codelets
