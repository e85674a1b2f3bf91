#pragma once

#include "solver/cli/commands.hpp"
#include "solver/config/config.hpp"

namespace vlasta {

/// Collective. Rank 0 alone reads the file, so all get the same case even if it is edited
/// meanwhile.
Config load_on_every_rank(const World& world, const CaseOptions& input);

}  // namespace vlasta
