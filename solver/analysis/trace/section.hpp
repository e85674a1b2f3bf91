#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace vlasta::inline analysis {

/// A part of a report, as plain text that both the terminal and the page lay out.
struct Section {
  std::string title;
  std::vector<std::vector<std::string>> table;  ///< The heading row first; or nothing.
  std::vector<std::string> notes;
};

void print(const Section& section, std::ostream& out);

}  // namespace vlasta::inline analysis
