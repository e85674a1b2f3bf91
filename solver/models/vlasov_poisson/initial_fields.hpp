#pragma once

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// FieldArrays, from `field.initial`, or without it from a snapshot that a species starts from.
std::vector<double> initial_fields(const VlasovConfig& config);
/// The largest size of the B in FieldArrays, with `added` to it.
double strongest_b(const VlasovConfig& config, std::span<const double> fields,
                   const std::array<double, max_group_axes>& added = {});
double strongest_initial_b(const VlasovConfig& config);
/// Refuses a B that has a divergence.
void check_initial_fields(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
