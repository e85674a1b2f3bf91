#include "solver/config/same_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "solver/base/input_error.hpp"
#include "solver/config/formula.hpp"

namespace vlasta::inline config {
namespace {

/// What one step of a formula comes to.
struct Term {
  std::optional<double> number;  ///< If it uses no axis.
  std::string text;
};

Term number_term(double number) { return {number, fmt::format("{:.15g}", number)}; }

Term input_term(const std::string& name, const Constants& constants, std::span<const Axis> axes) {
  if (std::ranges::count(axes, name, &Axis::name) > 0) return {{}, name};
  if (name == "pi") return number_term(std::numbers::pi);
  return constants.contains(name) ? number_term(constants.at(name)) : Term{{}, name};
}

Term operation_term(const Operation& step, const std::vector<Term>& earlier) {
  Operation::Operands numbers{};
  Names operands;
  bool is_constant = true;
  for (const std::size_t index : step.operands) {
    const Term& operand = earlier[index];
    if (operand.number) numbers[operands.size()] = &*operand.number;
    is_constant = is_constant && operand.number;
    operands.push_back(operand.text);
  }
  if (is_constant) {
    double result = 0;
    step.kernel(numbers, &result, 1);
    return number_term(result);
  }
  if (step.symbol == "+" || step.symbol == "*") std::ranges::sort(operands);
  return {{}, fmt::format("{}({})", step.symbol, listed(operands))};
}

/// A spelling that blanks, brackets, the names of constants and the order of two terms or factors
/// do not change.
std::string normal_form(const Expression& expression, std::span<const Axis> axes) {
  std::vector<Term> terms;
  for (const Operation& step : compile_formula(expression.text, expression.origin)) {
    terms.push_back(step.kernel ? operation_term(step, terms)
                                : input_term(step.input, expression.constants, axes));
  }
  return terms.back().text;
}

bool agree_on_nodes(const Expression& first, const Expression& second, std::span<const Axis> axes) {
  constexpr std::int64_t batch = 1 << 16;
  constexpr double rounding = 4e-15;
  const std::int64_t points = points_of(axes);
  double largest = 0;
  for (std::int64_t start = 0; start < points; start += batch) {
    std::vector<double> ones(std::min(batch, points - start));
    std::vector<double> others(ones.size());
    first.sample(axes, start, ones);
    second.sample(axes, start, others);
    for (const double one : ones) largest = std::max(largest, std::abs(one));
    const auto agree = [&](double a, double b) { return std::abs(a - b) <= rounding * largest; };
    if (!std::ranges::equal(ones, others, agree)) return false;
  }
  return true;
}

}  // namespace

bool have_same_values(const Expression& first, const Expression& second,
                      std::span<const Axis> axes) {
  if (normal_form(first, axes) == normal_form(second, axes)) return true;
  Names names = names_in(first.text, first.origin);
  std::ranges::copy(names_in(second.text, second.origin), std::back_inserter(names));
  std::vector<Axis> used;
  std::ranges::copy_if(axes, std::back_inserter(used),
                       [&](const Axis& axis) { return std::ranges::count(names, axis.name) > 0; });
  // No set of times can show that two drives never differ.
  if (std::ranges::count(used, "t", &Axis::name) > 0) return false;
  try {
    return agree_on_nodes(first, second, used);
  } catch (const InputError&) {
    return false;  // One of them belongs to another grid.
  }
}

}  // namespace vlasta::inline config
