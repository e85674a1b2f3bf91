#pragma once

#include <string>
#include <string_view>

#include "solver/models/slab/tables.hpp"

namespace vlasta::inline models::slab {

/// The finding on waves that μ cannot hold, with the nodes that would. `role` says why they matter.
std::string describe_short_wave(const SlabConfig& config, const WaveTraits& wave,
                                std::string_view role);

}  // namespace vlasta::inline models::slab
