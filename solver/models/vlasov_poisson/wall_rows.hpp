#pragma once

#include <span>

#include "solver/models/vlasov_poisson/measurement.hpp"

// What the diagnostics say of the walls. Without walls, all of it is empty or zero.
namespace vlasta::inline models::vlasov_poisson {

/// A measurement holds the potential of each wall, and then what the walls have collected.
std::size_t wall_measurement_size(const VlasovConfig& config);
std::span<double> collected_in(Measurement& measured);

/// How much of one of a species' integrals has come in through the walls so far.
double entered_by_walls(const VlasovConfig& config, const Measurement& measured,
                        std::size_t species, int entry);
/// How much they have absorbed, less that.
double taken_by_walls(const VlasovConfig& config, const Measurement& measured, std::size_t species,
                      int entry);

/// For a measurement of version 0.1, whose sums were those absorbed less those that entered.
void add_inflow_to_sums(const VlasovConfig& config, Measurement& measured);

void write_walls(RowWriter& row, const VlasovConfig& config, const Measurement& measured);

}  // namespace vlasta::inline models::vlasov_poisson
