#pragma once

#include <vector>

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// A symmetric step of kicks and drifts, in fractions of dt: the outer kick, the first drift, each
/// inner stage, and the outer kick again, which merges with that of the next step.
struct Composition {
  struct Stage {
    double time;  ///< That the drifts have reached at its kick.
    double kick;
    double drift;
  };

  double outer_kick = 0.5;
  double first_drift = 1;
  std::vector<Stage> inner;
};

/// For any splitting but `strang-xvx`.
Composition composition_of(Splitting splitting);

}  // namespace vlasta::inline models::vlasov_poisson
