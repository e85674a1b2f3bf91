#pragma once

#include <memory>
#include <span>
#include <vector>

#include "codelets/irregular/plan.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// An axis whose every node is here.
SweptAxis whole_axis(int points, bool periodic);

/// A sweep before it has addresses: the axes of a group, with their spline factors.
class SweepPlan {
 public:
  /// The axes before `first_swept` only count lines.
  SweepPlan(Interpolation scheme, std::span<const SweptAxis> axes, const KernelShape& shape,
            int first_swept = 0, Precision precision = Precision::float64,
            const IrregularGroup& irregular = {}, bool positive = false);

  /// Leaves alone the axes from that one on.
  void stop_before(int axis) { sweep_.swept.end = sweep_.end_stage = axis; }
  /// For a kick in a magnetic field, on whole even axes.
  void take_shears() {
    sweep_.has_shears = true;
    stop_before(shear_count(sweep_.dimensions));
  }

  const Sweep& outline() const { return sweep_; }
  bool has_walls() const { return sweep_.irregular.has_walls; }
  bool has_mirrors() const { return has_walls() && sweep_.irregular.axes[0]->has_mirrors(); }
  const Reflection& reflection() const { return irregular_->reflection(); }
  /// What the kernels need in the memory of their device. Never empty.
  std::span<const double> tables() const { return tables_; }
  /// With the tables at this address.
  Sweep bind(const double* tables, const Displacement& displacement) const;

 private:
  Sweep sweep_;
  std::vector<double> tables_;
  std::shared_ptr<const IrregularPlan> irregular_;  ///< Shared, since sweeps point into it.
  std::size_t table_offsets_[max_group_axes] = {};
};

}  // namespace vlasta::inline codelets
