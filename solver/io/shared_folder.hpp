#pragma once

#include <filesystem>

#include "runtime/world.hpp"

namespace vlasta::inline io {

/// Collective, and leaves nothing behind. Throws InputError unless `folder`, which need not exist
/// yet, is one and the same on every rank, and all may write there.
void require_shared_folder(const World& world, const std::filesystem::path& folder);

}  // namespace vlasta::inline io
