#include "solver/config/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "solver/base/input_error.hpp"
#include "solver/config/formula.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline config {
namespace {

/// A bit for each axis, the first axis lowest, and one more for "nothing is computed yet".
using AxisSet = unsigned;
constexpr AxisSet first_axis = 1;
constexpr AxisSet everything = ~0U;
constexpr AxisSet uncomputed = 1U << 31;

constexpr std::size_t scratch_values = 1 << 20;

/// An input that is defined becomes the steps of its definition.
void append_steps(const std::string& text, const std::map<std::string, std::string>& definitions,
                  const std::string& origin, Formula& formula) {
  std::vector<std::size_t> places;
  for (Operation& step : compile_formula(text, origin)) {
    if (const auto defined = definitions.find(step.input); defined != definitions.end()) {
      append_steps(defined->second, {}, origin, formula);
    } else {
      for (std::size_t& operand : step.operands) operand = places[operand];
      formula.push_back(std::move(step));
    }
    places.push_back(formula.size() - 1);
  }
}

/// Parsing costs as much as thousands of points, and callers sample the same few expressions piece
/// by piece, or step by step. The result holds until the next call.
const Formula& formula_of(const Expression& expression) {
  constexpr std::size_t most_kept = 256;
  thread_local std::map<std::string, Formula> formulas;
  std::string key = expression.text;
  for (const auto& [name, text] : expression.definitions)
    key.append(1, '\0').append(name).append("=").append(text);
  if (const auto kept = formulas.find(key); kept != formulas.end()) return kept->second;
  if (formulas.size() == most_kept) formulas.clear();
  Formula formula;
  append_steps(expression.text, expression.definitions, expression.origin, formula);
  return formulas.emplace(key, std::move(formula)).first->second;
}

/// Evaluates an expression along lines of the first axis. From one line to the next it repeats
/// only the steps that depend on an axis that moved, so that cos(k*x) is computed once, and
/// exp(-vx^2) once for each vx.
class LineEvaluator {
 public:
  LineEvaluator(const Expression& expression, std::span<const Axis> axes, std::size_t longest_line)
      : formula_(formula_of(expression)),
        axes_(axes),
        width_(std::min(longest_line, scratch_values / formula_.size())),
        scratch_(formula_.size() * width_) {
    for (const Operation& operation : formula_) {
      Step step{.values = &scratch_[steps_.size() * width_]};
      if (!operation.kernel) bind(step, operation.input, expression);
      for (std::size_t i = 0; i < operation.operands.size(); ++i) {
        step.operands[i] = steps_[operation.operands[i]].values;
        step.depends_on |= steps_[operation.operands[i]].depends_on;
      }
      steps_.push_back(step);
    }
  }

  std::size_t width() const { return width_; }

  /// The values at `width()` nodes from `index` on, of which those past the axis mean nothing.
  const double* evaluate(const std::vector<int>& index) {
    AxisSet moved = last_index_.empty() ? everything : 0;
    for (std::size_t axis = 0; axis < last_index_.size(); ++axis) {
      if (index[axis] != last_index_[axis]) moved |= 1U << axis;
    }
    last_index_ = index;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if ((steps_[i].depends_on & moved) != 0) compute(steps_[i], formula_[i].kernel, index);
    }
    return steps_.back().values;
  }

 private:
  struct Step {
    double* values = nullptr;
    Operation::Operands operands{};
    AxisSet depends_on = uncomputed;
    int axis = -1;  ///< Where the step reads one.
  };

  void bind(Step& step, const std::string& name, const Expression& expression) const {
    if (const auto axis = std::ranges::find(axes_, name, &Axis::name); axis != axes_.end()) {
      step.axis = static_cast<int>(axis - axes_.begin());
      step.depends_on |= 1U << step.axis;
    } else if (name == "pi") {
      step.values[0] = std::numbers::pi;
    } else if (expression.constants.contains(name)) {
      step.values[0] = expression.constants.at(name);
    } else {
      Names valid;
      for (const Axis& known : axes_) valid.push_back(known.name);
      for (const auto& [known, text] : expression.definitions) valid.push_back(known);
      valid.emplace_back("pi");
      for (const auto& [known, value] : expression.constants) valid.push_back(known);
      throw InputError(fmt::format("{}: {} uses \"{}\", which is not known here. {}",
                                   expression.origin, format_text(expression.text), name,
                                   suggest(name, valid)));
    }
  }

  void compute(const Step& step, const Operation::Kernel& kernel,
               const std::vector<int>& index) const {
    const std::size_t count = (step.depends_on & first_axis) != 0 ? width_ : 1;
    if (kernel) {
      kernel(step.operands, step.values, count);
    } else if (step.axis >= 0) {
      for (std::size_t i = 0; i < count; ++i) {
        const Axis& axis = axes_[step.axis];
        step.values[i] =
            axis.node(std::min(index[step.axis] + static_cast<int>(i), axis.points - 1));
      }
    }
    std::fill(step.values + count, step.values + width_, step.values[0]);
  }

  const Formula& formula_;
  std::span<const Axis> axes_;
  std::size_t width_;
  std::vector<double> scratch_;
  std::vector<Step> steps_;
  std::vector<int> last_index_;
};

std::vector<int> index_of(std::int64_t point, std::span<const Axis> axes) {
  std::vector<int> index;
  for (const Axis& axis : axes) {
    index.push_back(static_cast<int>(point % axis.points));
    point /= axis.points;
  }
  return index;
}

void advance(std::vector<int>& index, std::span<const Axis> axes, int count) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis, count = 1) {
    index[axis] += count;
    if (index[axis] < axes[axis].points) return;
    index[axis] = 0;
  }
}

[[noreturn]] void refuse_node(const Expression& expression, std::span<const Axis> axes,
                              std::int64_t point) {
  throw InputError(fmt::format(
      "{}: {} is not finite{}{}. Look for a division by zero, an overflow, or a root or logarithm "
      "of a negative number",
      expression.origin, format_text(expression.text), axes.empty() ? "" : " at ",
      position_of(point, axes)));
}

}  // namespace

std::string position_of(std::int64_t point, std::span<const Axis> axes) {
  const std::vector<int> index = index_of(point, axes);
  Names position;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    position.push_back(fmt::format("{} = {:g}", axes[axis].name, axes[axis].node(index[axis])));
  }
  return listed(position);
}

void Expression::sample(std::span<const Axis> axes, std::int64_t first_point,
                        std::span<double> values) const {
  if (values.empty()) return;
  const std::size_t line = axes.empty() ? 1 : axes[0].points;
  LineEvaluator evaluator(*this, axes, std::min(line, values.size()));
  std::vector<int> index = index_of(first_point, axes);
  for (std::size_t done = 0; done < values.size();) {
    const std::size_t left_in_line = axes.empty() ? 1 : line - index[0];
    const std::size_t count = std::min({evaluator.width(), left_in_line, values.size() - done});
    const double* results = evaluator.evaluate(index);
    for (std::size_t i = 0; i < count; ++i, ++done) {
      if (!std::isfinite(results[i])) {
        refuse_node(*this, axes, first_point + static_cast<std::int64_t>(done));
      }
      values[done] = results[i];
    }
    advance(index, axes, static_cast<int>(count));
  }
}

void Expression::check_everywhere(std::span<const Axis> axes) const {
  const std::int64_t points = points_of(axes);
  constexpr std::int64_t batch = 1 << 16;
  std::vector<double> values;
  for (std::int64_t first = 0; first < points; first += batch) {
    values.resize(std::min(batch, points - first));
    sample(axes, first, values);
  }
}

void Expression::check(std::span<const Axis> axes) const {
  const LineEvaluator binds_every_name(*this, axes, 1);
}

double Expression::value() const {
  double result = 0;
  sample({}, 0, {&result, 1});
  return result;
}

std::vector<double> sampled(const Expression& expression, std::span<const Axis> axes) {
  std::vector<double> values(points_of(axes));
  expression.sample(axes, 0, values);
  return values;
}

}  // namespace vlasta::inline config
