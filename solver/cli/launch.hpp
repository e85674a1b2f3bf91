#pragma once

#include "runtime/world.hpp"

namespace vlasta::inline cli {

/// Throws InputError if a launcher started several copies of this process that MPI has not joined.
/// Each would run the whole case, into the same folder.
void require_joined_ranks(const World& world);

}  // namespace vlasta::inline cli
