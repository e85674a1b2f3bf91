#pragma once

#include <filesystem>

namespace vlasta::inline analysis {

/// Draws the results in `folder` into its plots/, and returns the exit status: 0, 2 if the results
/// are missing or damaged, or 1. It prints what it did, or why not.
int plot_run(const std::filesystem::path& folder);

}  // namespace vlasta::inline analysis
