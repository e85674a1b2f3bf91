#pragma once

#include "codelets/common/lanes.hpp"
#include "codelets/polar/grid.hpp"

namespace vlasta::inline codelets {

/// For each ring: the share of a departure that the buffer leaves after a time, and then for how
/// long the heating counts.
struct WeighBuffer {
  int radii;
  double time;
  const double* rates;
  double* shares;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t ring) const {
    const double rate = rates[ring];
    shares[ring] = std::exp(-rate * time);
    shares[radii + ring] = rate > 0 ? -std::expm1(-rate * time) / rate : time;
  }
};

/// Solves ∂f/∂t = −ν (f − equilibrium) + heating for a tile. Rows count θ, layers and then v.
struct RelaxAndHeat {
  PolarGrid grid;
  int layers;
  const double* shares;
  const double* equilibrium;
  const double* heating;  ///< May be null.
  double* f;
  std::int64_t plane_step;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t ring) const {
    const int velocity = static_cast<int>(line) / (layers * grid.angles);
    const int in_tile = static_cast<int>(line) % (layers * grid.angles);
    const std::int64_t node =
        (std::int64_t{velocity} * grid.angles + in_tile % grid.angles) * grid.radii + ring;
    double* at = f + velocity * plane_step + std::int64_t{in_tile} * grid.radii + ring;
    const auto steady = fetch<Value>(equilibrium + node);
    const Value heat = heating != nullptr
                           ? fetch<Value>(shares + grid.radii + ring) * fetch<Value>(heating + node)
                           : Value{};
    put<Value>(at, steady + fetch<Value>(shares + ring) * (fetch<Value>(at) - steady) + heat);
  }
};

}  // namespace vlasta::inline codelets
