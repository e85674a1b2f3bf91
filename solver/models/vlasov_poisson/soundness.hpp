#pragma once

#include <vector>

#include "solver/config/config.hpp"

namespace vlasta {

/// The largest density of each species at the start, as far as a sample of its expression shows.
/// It is 0 for one that starts from a file.
std::vector<double> initial_densities(const Config& config);

/// Refuses a case that its grids, its step or its precision cannot hold.
void check_vlasov_poisson_case(const Config& config);

}  // namespace vlasta
