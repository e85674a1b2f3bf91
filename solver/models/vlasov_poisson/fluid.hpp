#pragma once

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// One species' arrays over space.
struct Fluid {
  /// `sums` has an array for each of the `fluid_weights`.
  Fluid(const SpeciesConfig& species, std::span<const double> sums);

  std::vector<double> density;
  std::vector<double> temperature;
  std::vector<std::vector<double>> flows;
};

}  // namespace vlasta::inline models::vlasov_poisson
