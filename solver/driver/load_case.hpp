#pragma once

#include <filesystem>

#include "solver/input/load_case.hpp"

namespace vlasta::inline driver {

/// A config file and its `KEY=VALUE` overrides for it.
struct CaseOptions {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<std::string> text = {};  ///< TOML to take instead, which messages call `file`.
};

/// Collective. Rank 0 alone reads the file, so all get the same case even if it is edited
/// meanwhile. A case that resumes the run in `resumed` takes from it the defaults that have
/// changed.
std::unique_ptr<Case> load_on_every_rank(const World& world, const CaseOptions& input,
                                         const std::filesystem::path& resumed = {});

}  // namespace vlasta::inline driver
