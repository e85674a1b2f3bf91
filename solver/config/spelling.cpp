#include "solver/config/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace vlasta::inline config {
namespace {

/// Edits from one word to the other, case aside. Swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string listed(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

std::string suggest(std::string_view word, const Names& valid) {
  std::string guess;
  std::size_t fewest_edits = word.size();
  for (const std::string& name : valid) {
    const std::size_t edits = edit_distance(word, name);
    const bool is_near = 2 * edits <= std::max(word.size(), name.size());
    if (!is_near || edits >= fewest_edits) continue;
    fewest_edits = edits;
    guess = fmt::format("Did you mean \"{}\"? ", name);
  }
  return guess + "Valid here: " + listed(valid);
}

}  // namespace vlasta::inline config
