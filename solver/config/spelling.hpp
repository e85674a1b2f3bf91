#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vlasta::inline config {

using Names = std::vector<std::string>;

/// "a, b, c".
std::string listed(const Names& names);

/// What to tell a user who wrote `word`: the nearest of `valid`, if one is near, and all of them.
std::string suggest(std::string_view word, const Names& valid);

}  // namespace vlasta::inline config
