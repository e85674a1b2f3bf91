#pragma once

#include <span>
#include <vector>

#include "solver/models/vlasov_poisson/measurement.hpp"

// What the diagnostics say of the walls. Without walls, all of it is empty or zero.
namespace vlasta {

/// A measurement holds the potential of each wall, and then what the walls have collected.
std::size_t wall_measurement_size(const Config& config);
std::span<double> collected_in(Measurement& measured);

/// How much of one of a species' integrals the walls have taken so far.
double taken_by_walls(const Config& config, const Measurement& measured, std::size_t species,
                      int entry);

void add_wall_quantities(const Config& config, std::vector<Quantity>& quantities);
void add_wall_values(const Config& config, const Measurement& measured, double time, Row& row);

}  // namespace vlasta
