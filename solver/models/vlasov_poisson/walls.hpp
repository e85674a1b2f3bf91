#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solver/config/expression.hpp"

namespace vlasta::inline models::vlasov_poisson {

struct WallConfig {
  bool reflects = false;
  std::optional<Expression> potential;  ///< Of time. Empty if it floats.
};

/// What enters of one species.
struct Inflow {
  /// At each velocity, f on the wall that it leaves. Empty if nothing enters.
  std::vector<double> values;
  /// Those of the walls that have one, each as zero for the velocities that do not enter.
  std::vector<Expression> expressions;
  /// Through each wall, in a unit of time.
  std::array<double, 2> particles{};
  std::array<double, 2> energy{};
  std::array<std::array<double, 3>, 2> momentum{};
};

/// The walls at the low and the high end of x.
struct WallsConfig {
  std::array<WallConfig, 2> sides;
  std::vector<Inflow> inflows;  ///< For each species.
  Expression background;        ///< A fixed charge density.

  bool any_absorbs() const { return !sides[0].reflects || !sides[1].reflects; }
  bool any_reflects() const { return sides[0].reflects || sides[1].reflects; }
};

}  // namespace vlasta::inline models::vlasov_poisson
