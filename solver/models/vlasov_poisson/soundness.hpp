#pragma once

#include <vector>

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// The largest density of each species at the start, as far as a sample of its expression shows.
/// It is 0 for one that starts from a file.
std::vector<double> initial_densities(const VlasovConfig& config);
/// The fewest nodes within a thermal speed, on any velocity axis. It is 0 for an f from a file.
double nodes_a_thermal_speed(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
