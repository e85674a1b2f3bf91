#pragma once

#include <string>

#include "solver/config/config.hpp"

namespace vlasta {

/// Throws InputError, naming each key, unless `config` may continue the run whose resolved config,
/// kept in `earlier_file`, was `earlier_toml`.
void refuse_changed_case(const std::string& earlier_toml, const std::string& earlier_file,
                         const Config& config);

}  // namespace vlasta
