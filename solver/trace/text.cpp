#include "solver/trace/text.hpp"

#include <fmt/core.h>

namespace vlasta {
namespace {

bool is_control(unsigned char c) { return c < 0x20 || c == 0x7f; }

/// Three significant digits, without the exponent that `g` would use from 1000 on.
std::string rounded(double value, std::string_view unit) {
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, unit);
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    if (is_control(c) || c == '<') {
      result += fmt::format("\\u{:04x}", int{c});
    } else {
      result += c;
    }
  }
  return result + '"';
}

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

std::string duration_text(double microseconds) {
  if (microseconds < 1e3) return rounded(microseconds, "us");
  if (microseconds < 1e6) return rounded(microseconds / 1e3, "ms");
  return rounded(microseconds / 1e6, "s");
}

std::string bytes_text(double bytes) {
  if (bytes < 1e3) return fmt::format("{:.0f} B", bytes);
  if (bytes < 1e6) return rounded(bytes / 1e3, "kB");
  if (bytes < 1e9) return rounded(bytes / 1e6, "MB");
  return rounded(bytes / 1e9, "GB");
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace vlasta
