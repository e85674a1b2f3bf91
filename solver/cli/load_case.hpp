#pragma once

#include <filesystem>

#include "solver/cli/commands.hpp"
#include "solver/config/config.hpp"

namespace vlasta {

/// Collective. Rank 0 alone reads the file, so all get the same case even if it is edited
/// meanwhile. A case that resumes the run in `resumed` takes from it the defaults that have
/// changed.
Config load_on_every_rank(const World& world, const CaseOptions& input,
                          const std::filesystem::path& resumed = {});

}  // namespace vlasta
