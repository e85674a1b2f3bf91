#include "solver/input/overridden_constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "solver/base/input_error.hpp"
#include "solver/config/formula.hpp"
#include "solver/config/sections.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline input {
namespace {

using NameSet = std::set<std::string>;

void collect_expressions(const Value& value, std::vector<const Value*>& expressions) {
  if (value.variables && value.holds<std::string>()) expressions.push_back(&value);
  for (const Value& child : value.children) collect_expressions(child, expressions);
}

/// Adds the constants that `value` uses, directly or through others.
void add_used(const Value& value, const Value& constants, NameSet& used) {
  if (!value.variables || !value.holds<std::string>()) return;
  for (const std::string& name : names_in(std::get<std::string>(value.data), value.place)) {
    const Value* constant = constants.find(name);
    if (constant == nullptr || std::ranges::count(*value.variables, name, &Axis::name) > 0)
      continue;
    if (used.insert(name).second) add_used(*constant, constants, used);
  }
}

void refuse_unused(const Value& constants, const std::vector<const Value*>& expressions) {
  NameSet used;
  for (const Value* expression : expressions) add_used(*expression, constants, used);
  for (const Value& constant : constants.children) {
    if (constant.precedence == 0 || used.contains(constant.name)) continue;
    throw InputError(fmt::format(
        "{}: constants.{}: nothing uses this constant, so setting it would change nothing. {}",
        constant.place, constant.name,
        used.empty() ? "This case uses no constant; set the key that holds the number instead"
                     : suggest(constant.name, {used.begin(), used.end()})));
  }
}

/// How much an expression changes over a whole length of `axes[along]`, over how much it varies
/// within that length. The other axes are held at a position with nothing special about it.
double jump_over_box(const Expression& expression, const std::vector<Axis>& axes,
                     std::size_t along) {
  constexpr int samples = 37;
  constexpr double place = 0.4321;
  std::vector<Axis> line;
  for (const Axis& axis : axes) {
    const double position = axis.min + place * axis.length();
    line.push_back({axis.name, 1, position, position});
  }
  const Axis& axis = axes[along];
  line[along] = {axis.name, 2 * samples, axis.min, axis.max + axis.length()};
  std::vector<double> values(line[along].points);
  expression.sample(line, 0, values);
  double jump = 0;
  for (int i = 0; i < samples; ++i)
    jump = std::max(jump, std::abs(values[i + samples] - values[i]));
  const auto [least, most] = std::ranges::minmax(values);
  return jump == 0 ? 0 : jump / (most - least);
}

/// Whether a wave that fitted the box with the file's own constants no longer does.
bool has_left_box(const Value& value, std::size_t along, Value file, const Constants& now) {
  constexpr double fitting = 1e-3;
  constexpr double misfitting = 1e-2;
  try {
    Constants before;
    read_constants(Setting(file, before).optional("constants"), {}, before);
    const auto jump = [&](const Constants& constants) {
      return jump_over_box({std::get<std::string>(value.data), constants, value.place},
                           *value.variables, along);
    };
    return jump(before) < fitting && jump(now) > misfitting;
  } catch (const InputError&) {
    // The file needs its overrides, or the expression has no value outside the box.
    return false;
  }
}

bool is_fixed_number(const Value* bound) {
  return bound != nullptr && bound->holds<double>() && bound->precedence == 0;
}

void refuse_fixed_box(const Value& file, const ResolvedCase& resolved, const Value& expression) {
  const Value& constants = *resolved.tree.find("constants");
  NameSet used;
  add_used(expression, constants, used);
  Names changed;
  for (const std::string& name : used) {
    if (constants.find(name)->precedence > 0) changed.push_back("constants." + name);
  }
  if (changed.empty() || expression.precedence > 0) return;
  for (std::size_t along = 0; along < expression.variables->size(); ++along) {
    const Axis& axis = (*expression.variables)[along];
    const Value* table = resolved.tree.find("grid")->find(axis.name);
    if (table == nullptr || axis.boundary != Boundary::periodic) continue;
    if (!is_fixed_number(table->find("min")) || !is_fixed_number(table->find("max"))) continue;
    if (!has_left_box(expression, along, file, resolved.constants)) continue;
    throw InputError(fmt::format(
        "{0}: with the new {1}, {2} no longer fits the periodic box, since grid.{3}.max is the "
        "plain number {4}. Set that too, or write it as an expression of the constants, such as "
        "\"2*pi/k\"",
        expression.place, listed(changed), format_value(expression), axis.name, axis.max));
  }
}

}  // namespace

void check_overridden_constants(const Value& file, const ResolvedCase& resolved) {
  const Value& constants = *resolved.tree.find("constants");
  if (std::ranges::all_of(constants.children, [](const Value& it) { return it.precedence == 0; }))
    return;
  std::vector<const Value*> expressions;
  for (const Value& table : resolved.tree.children) {
    if (&table != &constants) collect_expressions(table, expressions);
  }
  refuse_unused(constants, expressions);
  for (const Value* expression : expressions) refuse_fixed_box(file, resolved, *expression);
}

}  // namespace vlasta::inline input
