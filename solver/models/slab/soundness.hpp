#pragma once

#include <string>
#include <string_view>

#include "solver/models/slab/tables.hpp"

namespace vlasta {

/// Refuses a v that cannot hold the Maxwellian, and a μ that cannot hold the waves that matter.
void check_slab_grid(const Config& config);

/// The finding on waves that μ cannot hold, with the nodes that would. `role` says why they matter.
std::string describe_short_wave(const Config& config, const WaveTraits& wave,
                                std::string_view role);

}  // namespace vlasta
