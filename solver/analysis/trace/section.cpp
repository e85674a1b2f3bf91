#include "solver/analysis/trace/section.hpp"

#include <algorithm>
#include <ostream>
#include <sstream>

#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

constexpr std::size_t line_width = 96;

std::size_t characters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char c) { return (c & 0xc0) != 0x80; });
}

void print_table(std::vector<std::vector<std::string>> table, std::ostream& out) {
  std::vector<std::size_t> widths;
  for (auto& row : table) {
    widths.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], characters(row[i]));
    }
  }
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters(row[i]), ' ');
      out << "  " << (i == 0 ? row[i] + padding : padding + row[i]);
    }
    out << '\n';
  }
}

void print_wrapped(const std::string& text, std::ostream& out) {
  std::istringstream words(printable(text));
  std::string line = " ";
  for (std::string word; words >> word; line += ' ' + word) {
    if (line.size() + word.size() < line_width) continue;
    out << line << '\n';
    line = "   ";
  }
  out << line << '\n';
}

}  // namespace

void print(const Section& section, std::ostream& out) {
  out << printable(section.title) << '\n';
  print_table(section.table, out);
  for (const std::string& note : section.notes) print_wrapped(note, out);
  out << '\n';
}

}  // namespace vlasta::inline analysis
