#pragma once

#include <span>
#include <vector>

#include "solver/config/expression.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// A user's expression as a function of the velocities, and how well their grid holds it.
class VelocityProfile {
 public:
  /// `position` has an axis of one node for each space axis that `expression` may use.
  VelocityProfile(const Expression& expression, std::span<const Axis> velocity_axes,
                  std::vector<Axis> position = {});

  /// On the grid's nodes.
  const std::vector<double>& values() const { return values_; }
  /// The axes that `values` span, with the position last.
  const std::vector<Axis>& axes() const { return axes_; }
  double density() const;
  /// The integral over the other velocities, at each node of one.
  std::vector<double> marginal(std::size_t axis) const;

  // These two are parts of the integral of |f|. They are 0 where the expression is not finite
  // off the nodes.

  /// What lies outside an axis, as far again as it is long.
  double mass_beyond(std::size_t index) const;
  /// How much the integral depends on where the nodes fall, through peaks that are too narrow for
  /// them. Steps, such as the sides of a top hat, do not count.
  double mass_unresolved(std::size_t axis) const;
  double mass() const;

 private:
  /// Of |f|, at other `nodes`; empty if it is not finite there.
  std::vector<double> marginal_at(std::size_t axis, std::vector<double> nodes) const;
  std::vector<double> sum_over_others(std::span<const double> values, std::size_t axis,
                                      std::size_t nodes) const;

  const Expression& expression_;
  std::size_t dimensions_;
  std::vector<Axis> axes_;
  std::vector<double> values_;
};

}  // namespace vlasta::inline models::vlasov_poisson
