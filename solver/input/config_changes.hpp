#pragma once

#include <string>

#include "solver/config/config.hpp"

// These compare `config` with the run whose resolved config, kept in `earlier_file`, was
// `earlier_toml`. They compare values and not spellings, and a missing key has its default.
namespace vlasta::inline input {

/// Throws InputError, naming each key, unless `config` may continue that run.
void refuse_changed_case(const std::string& earlier_toml, const std::string& earlier_file,
                         const Config& config);

/// Whether `config` asks for the results of that run: the same case, steps and outputs, on any
/// machine and with any checkpoints.
bool asks_for_same_results(const std::string& earlier_toml, const std::string& earlier_file,
                           const Config& config);

}  // namespace vlasta::inline input
