#pragma once

#include <span>

#include "solver/config/expression.hpp"

namespace vlasta::inline config {

/// Whether two expressions are the same function on `axes`, to rounding, however they are spelled.
/// Two that use the time must have the same operations, once their constant parts are worked out.
bool have_same_values(const Expression& first, const Expression& second,
                      std::span<const Axis> axes);

}  // namespace vlasta::inline config
