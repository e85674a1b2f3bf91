#include "solver/config/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <vector>

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"

namespace vlasta::inline config {
namespace {

// toml++ recurses once for each part of a dotted key, so an endless line would overflow the stack.
void check_line_lengths(std::string_view text, const std::string& file) {
  int line = 1;
  for (std::size_t start = 0; start < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (end - start > limits::line_bytes) {
      throw InputError(fmt::format("{}:{}: the line is longer than {} bytes; break it up", file,
                                   line, limits::line_bytes));
    }
    start = end + 1;
  }
}

Value::Data data_of(const toml::node& node) {
  if (node.is_table()) return Value::Table{};
  if (node.is_array()) return Value::Array{};
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* text = node.as_string()) return text->get();
  std::ostringstream date_or_time;
  date_or_time << toml::toml_formatter(node);
  return date_or_time.str();
}

Value convert(const toml::node& node, std::string_view name, const std::string& file, int depth) {
  const std::string place = fmt::format("{}:{}", file, node.source().begin.line);
  if (depth > limits::nesting) {
    throw InputError(fmt::format("{}: tables and lists are nested more than {} deep; flatten them",
                                 place, limits::nesting));
  }
  Value value{data_of(node), std::string(name), depth == 0 ? file : place, 0, {}};
  if (const auto* array = node.as_array()) {
    for (const auto& item : *array) value.children.push_back(convert(item, "", file, depth + 1));
  } else if (const auto* table = node.as_table()) {
    std::vector<const toml::key*> keys;
    for (const auto& [key, child] : *table) keys.push_back(&key);
    std::ranges::sort(keys, [](const toml::key* a, const toml::key* b) {
      return a->source().begin < b->source().begin;
    });
    for (const toml::key* key : keys) {
      value.children.push_back(convert(table->at(*key), *key, file, depth + 1));
    }
  }
  return value;
}

std::string format_entry(const Value& entry) {
  return format_key(entry.name) + " = " + format_value(entry);
}

bool has_header(const Value& value) {
  const auto* table = std::get_if<Value::Table>(&value.data);
  return table != nullptr && !table->on_one_line;
}

void append_table(std::string& text, const Value& table, const std::string& path) {
  std::string entries;
  for (const Value& child : table.children) {
    if (!has_header(child)) entries += format_entry(child) + "\n";
  }
  if (!entries.empty() && !path.empty()) text += "\n[" + path + "]\n";
  text += entries;
  for (const Value& child : table.children) {
    if (!has_header(child)) continue;
    append_table(text, child, (path.empty() ? "" : path + ".") + format_key(child.name));
  }
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file) {
  check_line_lengths(text, file);
  try {
    return convert(toml::parse(text), "", file, 0);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format(
        "{}:{}: not valid TOML at column {}: {}. Write key = value, with text and expressions in "
        "quotes, and save the file as UTF-8",
        file, error.source().begin.line, error.source().begin.column, error.description()));
  }
}

std::string format_toml(const Value& root) {
  std::string text;
  append_table(text, root, "");
  return text;
}

std::string format_value(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.data)) return fmt::to_string(*flag);
  if (const auto* integer = std::get_if<std::int64_t>(&value.data)) return fmt::to_string(*integer);
  if (const auto* text = std::get_if<std::string>(&value.data)) return format_text(*text);
  if (const auto* real = std::get_if<double>(&value.data)) {
    const std::string digits = fmt::to_string(*real);
    return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
  }
  const bool is_array = value.holds<Value::Array>();
  std::string inside;
  for (int count = 0; const Value& child : value.children) {
    // A long list of nodes would pass the limit of a line.
    const bool breaks = is_array && child.holds<double>() && count++ % 16 == 0;
    inside += (inside.empty() ? "" : (breaks ? ",\n  " : ", ")) +
              (is_array ? format_value(child) : format_entry(child));
  }
  if (inside.empty()) return is_array ? "[]" : "{}";
  return is_array ? "[" + inside + "]" : "{ " + inside + " }";
}

std::string format_key(std::string_view key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : format_text(key);
}

std::string format_text(std::string_view text) {
  const toml::value<std::string> node(text);
  std::ostringstream quoted;
  quoted << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace vlasta::inline config
