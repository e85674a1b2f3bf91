#pragma once

#include <string>
#include <vector>

#include "solver/models/vlasov_poisson/measurement.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// Watches that the mass and the energy of a run add up to what it began with.
class Balances {
 public:
  explicit Balances(const VlasovConfig& config);

  /// What is wrong with `now`. Unless `stored` was restored, the first measurement sets the totals.
  std::vector<Finding> judge(const Measurement& now);
  /// Where the mass of a species has gone.
  std::string describe_losses(const Measurement& now, std::size_t species) const;
  /// All that it remembers, for a checkpoint.
  std::vector<double>& stored() { return stored_; }

 private:
  enum Entry { has_begun, first_energy, largest_field_energy, first_masses };

  /// That it began with, and has been given.
  double mass_ever(const Measurement& now, std::size_t species) const;

  const VlasovConfig& config_;
  std::vector<double> stored_;
};

/// Of one species' density and temperature at each space point. The latter may be empty.
std::vector<Finding> judge_fluid(const VlasovConfig& config, const SpeciesConfig& species,
                                 std::span<const double> density,
                                 std::span<const double> temperature);

}  // namespace vlasta::inline models::vlasov_poisson
