#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "codelets/general/general_sweep.hpp"
#include "codelets/general/mirrors.hpp"
#include "codelets/spline/swept_axis.hpp"

namespace vlasta {

/// The general axes of a group, and what its sweeps must know of the items, which are the points
/// of the other group. Any of it may be empty.
struct GeneralGroup {
  std::array<std::optional<LineShape>, max_group_axes> shapes;
  std::vector<double> item_weights;
  std::vector<double> inflow;
  Reflection reflection;
};

/// A GeneralSweep before it has addresses.
class GeneralPlan {
 public:
  /// Appends to `tables`.
  GeneralPlan(Interpolation scheme, const GeneralGroup& group, std::span<const SweptAxis> axes,
              std::vector<double>& tables);

  /// Valid while this plan is. With null tables it is only an outline.
  GeneralSweep bind(const double* tables) const;
  const Reflection& reflection() const { return reflection_; }

 private:
  using Offset = std::optional<std::size_t>;

  std::array<std::optional<GeneralAxis>, max_group_axes> axes_;
  Reflection reflection_;
  Offset point_weights_;
  std::array<Offset, max_group_axes> line_weights_;
  Offset item_weights_;
  Offset inflow_;
};

}  // namespace vlasta
