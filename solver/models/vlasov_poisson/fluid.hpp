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

/// The weights of 1, of each velocity, of each product of two, and of each velocity times v².
std::vector<double> higher_weights(std::span<const Axis> velocity_axes);

/// About the mean velocity.
struct HigherMoments {
  /// `sums` has an array for each of the `higher_weights`.
  HigherMoments(const SpeciesConfig& species, std::span<const double> sums);

  std::vector<std::vector<double>> pressures;  ///< The upper triangle, row by row.
  std::vector<std::vector<double>> heat_fluxes;
};

}  // namespace vlasta::inline models::vlasov_poisson
