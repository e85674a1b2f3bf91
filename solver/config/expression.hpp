#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "solver/base/axis.hpp"

namespace vlasta::inline config {

using Constants = std::map<std::string, double>;

/// A formula of the user's in the names of some axes.
struct Expression {
  std::string text;
  Constants constants;  ///< Besides pi.
  std::string origin;   ///< The file and key, for messages.
  /// Names that stand for other formulas, of the axes and constants alone.
  std::map<std::string, std::string> definitions = {};

  /// Writes its value at consecutive nodes of the grid that `axes` span, counted with the first
  /// axis fastest. Thread-safe. Throws InputError, naming the node, where it is not finite.
  void sample(std::span<const Axis> axes, std::int64_t first_point, std::span<double> values) const;

  /// Samples the whole grid for that error alone, in bounded memory.
  void check_everywhere(std::span<const Axis> axes) const;

  /// Throws InputError unless it parses, and uses no names but its constants and those of `axes`.
  void check(std::span<const Axis> axes) const;

  /// The value of an expression of constants alone. Throws InputError if it is not finite.
  double value() const;
};

/// Its values at every point of a grid.
std::vector<double> sampled(const Expression& expression, std::span<const Axis> axes);

/// Such as "x = 0.5, y = 2", for a node that is counted as `sample` counts them.
std::string position_of(std::int64_t point, std::span<const Axis> axes);

}  // namespace vlasta::inline config
