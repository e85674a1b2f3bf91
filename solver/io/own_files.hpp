#pragma once

#include <filesystem>
#include <vector>

namespace vlasta::inline io {

/// Whether any complete file that Vlasta writes is in `folder`.
bool holds_results(const std::filesystem::path& folder);

/// Those files, but for config.toml.
std::vector<std::filesystem::path> result_files(const std::filesystem::path& folder);

/// All that `remove_results` would remove.
std::vector<std::filesystem::path> replaced_files(const std::filesystem::path& folder);

void remove_checkpoint_rows(const std::filesystem::path& folder);

/// Removes the files that a killed run had begun to write.
void remove_partial_files(const std::filesystem::path& folder);

/// Removes all that Vlasta has written in `folder`, and nothing else.
void remove_results(const std::filesystem::path& folder);

}  // namespace vlasta::inline io
