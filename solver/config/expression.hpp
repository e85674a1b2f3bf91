#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "solver/config/axis.hpp"

namespace vlasta {

/// A formula of the user's in the names of some axes.
struct Expression {
  std::string text;
  std::map<std::string, double> constants;
  std::string origin;  ///< The file and key, for messages.

  /// Writes its value at consecutive nodes of the grid that `axes` span, counted with the first
  /// axis fastest. Thread-safe. Throws InputError, naming the node, where it is not finite.
  void sample(std::span<const Axis> axes, std::int64_t first_point, std::span<double> values) const;
};

}  // namespace vlasta
