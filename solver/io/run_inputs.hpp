#pragma once

#include <filesystem>

#include "solver/config/config.hpp"

namespace vlasta::inline io {

/// Whether `config` was read from the config.toml of `folder`.
bool is_read_from(const Config& config, const std::filesystem::path& folder);

/// Whether `folder` has a config.toml that no run left there, and that `config` would change.
bool holds_users_config(const std::filesystem::path& folder, const Config& config);

/// Throws InputError if a run of `config` in place of the results in `folder` would remove a file
/// that it reads, or the user's own config.toml.
void refuse_losing_inputs(const std::filesystem::path& folder, const Config& config);

}  // namespace vlasta::inline io
