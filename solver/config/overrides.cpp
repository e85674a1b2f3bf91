#include "solver/config/overrides.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "solver/base/input_error.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline config {
namespace {

/// The entry that `line` defines, if it is TOML and defines just one.
std::optional<Value> parse_entry(const std::string& line) {
  try {
    Value document = parse_toml(line, "");
    if (document.children.size() != 1) return std::nullopt;
    return std::move(document.children.front());
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Value parse_value(const std::string& text) {
  return parse_entry("value = " + text).value_or(Value{text, "", "", 0, {}});
}

struct Override {
  std::vector<std::string> path;
  Value value;
};

Override parse_override(const std::string& text, const std::string& place) {
  // A quoted part of the key may itself hold a '='.
  for (auto sign = text.find('='); sign < text.find('\n'); sign = text.find('=', sign + 1)) {
    const std::optional<Value> entry = parse_entry(text.substr(0, sign) + " = 0");
    if (!entry) continue;
    Override parsed{{entry->name}, parse_value(text.substr(sign + 1))};
    for (const Value* part = &*entry; !part->children.empty();) {
      part = &part->children.front();
      parsed.path.push_back(part->name);
    }
    return parsed;
  }
  throw InputError(fmt::format(
      "{}: {} is not KEY=VALUE; write it as time.dt=0.1, with quotes around any part of the key "
      "that holds more than letters, digits, _ and -",
      place, format_text(text)));
}

void stamp(Value& value, const std::string& place, int precedence) {
  value.place = place;
  value.precedence = precedence;
  for (Value& child : value.children) stamp(child, place, precedence);
}

}  // namespace

void apply_overrides(Value& root, const std::vector<std::string>& overrides) {
  const std::string place = root.place + " (--set)";
  int precedence = 0;
  for (const std::string& text : overrides) {
    Override parsed = parse_override(text, place);
    Value* target = &root;
    for (const std::string& key : parsed.path) {
      if (!target->holds<Value::Table>()) {
        throw InputError(fmt::format("{}: {}: {} is not a table; set it as a whole", place,
                                     format_text(text), format_key(target->name)));
      }
      const bool is_new = target->find(key) == nullptr;
      target = &target->find_or_add(key, Value::Table{});
      if (is_new) target->place = place;
    }
    parsed.value.name = target->name;
    *target = std::move(parsed.value);
    stamp(*target, place, ++precedence);
  }
}

}  // namespace vlasta::inline config
