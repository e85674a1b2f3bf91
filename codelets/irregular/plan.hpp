#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "codelets/irregular/irregular_sweep.hpp"
#include "codelets/irregular/mirrors.hpp"
#include "codelets/spline/swept_axis.hpp"

namespace vlasta::inline codelets {

/// The irregular axes of a group, and what its sweeps must know of the items, which are the points
/// of the other group. Any of it may be empty.
struct IrregularGroup {
  std::array<std::optional<LineShape>, max_group_axes> shapes;
  std::vector<double> item_weights;
  std::vector<double> inflow;
  Reflection reflection;
};

/// An IrregularSweep before it has addresses.
class IrregularPlan {
 public:
  /// Appends to `tables`.
  IrregularPlan(Interpolation scheme, const IrregularGroup& group, std::span<const SweptAxis> axes,
                std::vector<double>& tables);

  /// Valid while this plan is. With null tables it is only an outline.
  IrregularSweep bind(const double* tables) const;
  const Reflection& reflection() const { return reflection_; }

 private:
  using Offset = std::optional<std::size_t>;

  std::array<std::optional<IrregularAxis>, max_group_axes> axes_;
  Reflection reflection_;
  Offset point_weights_;
  std::array<Offset, max_group_axes> line_weights_;
  Offset item_weights_;
  Offset inflow_;
};

}  // namespace vlasta::inline codelets
