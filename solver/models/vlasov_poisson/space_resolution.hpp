#pragma once

#include "solver/config/config.hpp"

namespace vlasta {

/// A wave that is too short for the grid would pass for a longer one. Throws InputError if an
/// initial f, a drive, a source or a sink has a strong one.
void check_space_resolution(const Config& config);

}  // namespace vlasta
