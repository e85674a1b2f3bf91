#pragma once

#include <filesystem>

namespace vlasta {

/// Whether any complete file that Vlasta writes is in `folder`.
bool holds_results(const std::filesystem::path& folder);

/// Removes the files that a killed run had begun to write.
void remove_partial_files(const std::filesystem::path& folder);

/// Removes all that Vlasta has written in `folder`, and nothing else.
void remove_results(const std::filesystem::path& folder);

}  // namespace vlasta
