#pragma once

#include "solver/input/load_case.hpp"

namespace vlasta::inline input {

/// Throws InputError if a constant that --set gave cannot do what the user meant: nothing uses it,
/// or it changes a wave's length but not that of its box. `file` is the tree before any --set.
void check_overridden_constants(const Value& file, const ResolvedCase& resolved);

}  // namespace vlasta::inline input
