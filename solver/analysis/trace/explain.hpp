#pragma once

#include <filesystem>
#include <iosfwd>
#include <vector>

namespace vlasta::inline analysis {

/// Explains one traced run, or compares several, and writes trace.html into each folder.
/// Throws InputError, with nothing written, if any of the traces cannot be read.
void explain_traces(const std::vector<std::filesystem::path>& folders, std::ostream& out);

}  // namespace vlasta::inline analysis
