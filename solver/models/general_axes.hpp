#pragma once

#include <span>
#include <vector>

#include "codelets/fft/general_poisson.hpp"
#include "codelets/general/plan.hpp"
#include "solver/models/ledger.hpp"

// Walls and uneven nodes, in the forms that the codelets take. Only Vlasov-Poisson has them.
namespace vlasta {

/// Each point's share of an integral, over `cell_volume`. Empty if that is 1 everywhere.
std::vector<double> relative_weights(std::span<const Axis> axes);

/// A fluid, which strong collisions make, may have shocks.
GeneralGroup general_drift(const Config& config, std::size_t species, bool is_fluid);
GeneralGroup general_kick(const Config& config, const SpeciesConfig& species);

/// Adds what walls cost in so many drifts of a species.
void count_walls(Ledger& ledger, const Config& config, const RunPlan& plan, int rank,
                 std::size_t species, int drifts);

bool has_general_x(const Config& config);
/// Throws InputError where the background is not finite.
GeneralBox general_box(const Config& config);

}  // namespace vlasta
