#pragma once

#include "solver/models/distribution.hpp"

namespace vlasta {

/// Fills this rank's tiles from the species' file or expressions, with up to `threads` threads of
/// its own for a general one. Throws InputError, on this rank alone, where a value is not finite.
void fill_initial_state(Runtime& runtime, Distribution& f, const Config& config, int threads);

/// Throws what that would for a file, in bounded memory.
void check_stored_states(const Config& config);

}  // namespace vlasta
