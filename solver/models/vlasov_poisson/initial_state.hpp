#pragma once

#include "solver/models/distribution.hpp"

namespace vlasta {

/// Fills this rank's tiles from the species' expressions, with up to `threads` threads of its own
/// for a general one. Throws InputError, on this rank alone, where a value is not finite.
void fill_initial_state(Runtime& runtime, Distribution& f, const Config& config, int threads);

}  // namespace vlasta
