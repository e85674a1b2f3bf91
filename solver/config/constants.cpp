#include <algorithm>
#include <cctype>

#include "solver/config/formula.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

void check_name(const Setting& constant, const Names& axes, const Names& functions) {
  const std::string& name = constant.name();
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || name.size() > limits::name_bytes || (name[0] >= '0' && name[0] <= '9') ||
      !std::ranges::all_of(name, is_word)) {
    constant.refuse("name a constant with up to " + std::to_string(limits::name_bytes) +
                    " letters, digits and _, and no digit first");
  }
  if (name == "pi") constant.refuse("pi is built in; remove this line");
  if (std::ranges::count(axes, name) > 0) constant.refuse("an axis has this name; choose another");
  // A common name for an amplitude, which a bracket tells from the function.
  if (name != "noise" && std::ranges::count(functions, name) > 0) {
    constant.refuse("a function has this name; choose another");
  }
}

/// Gives `constant` its value, after those that it uses. `waiting` is the chain that led here.
void resolve(const Setting& table, const Setting& constant, Names& waiting, Constants& constants) {
  if (constants.contains(constant.name())) return;
  if (const auto first = std::ranges::find(waiting, constant.name()); first != waiting.end()) {
    constant.refuse("its value depends on itself, through " + listed({first, waiting.end()}) +
                    "; give one of these a number");
  }
  waiting.push_back(constant.name());
  if (const auto text = constant.text()) {
    for (const std::string& name : names_in(*text, constant.origin())) {
      if (table.has(name)) resolve(table, table.required(name), waiting, constants);
    }
  }
  waiting.pop_back();
  constants.emplace(constant.name(), constant.real());
}

}  // namespace

void read_constants(const Setting& table, const Names& axis_names, Constants& constants) {
  const std::vector<Setting> entries = table.entries(limits::constants);
  const Names functions = function_names();
  for (const Setting& constant : entries) check_name(constant, axis_names, functions);
  Names waiting;
  for (const Setting& constant : entries) resolve(table, constant, waiting, constants);
}

}  // namespace vlasta::inline config
