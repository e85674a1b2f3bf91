#include "solver/analysis/trace/text.hpp"

#include <fmt/format.h>

namespace vlasta::inline analysis {
namespace {

bool is_control(unsigned char c) { return c < 0x20 || c == 0x7f; }

}  // namespace

std::string dot_escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
    if (c == '&') result += "amp;";  // Graphviz decodes entities in plain labels too.
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_control(c)) {
      result += fmt::format("\\x{:02x}", int{c});
    } else {
      result += c;
    }
  }
  return result;
}

std::string duration_text(double microseconds) { return format_duration(1e-6 * microseconds); }

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace vlasta::inline analysis
