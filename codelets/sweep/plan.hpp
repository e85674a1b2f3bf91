#pragma once

#include <span>
#include <vector>

#include "codelets/sweep/sweep.hpp"

namespace vlasta {

/// An axis whose every node is here.
SweptAxis whole_axis(int points, bool periodic);

/// A sweep before it has addresses: the axes of a group, with their spline factors.
class SweepPlan {
 public:
  /// The axes before `first_swept` only count lines.
  SweepPlan(Interpolation scheme, std::span<const SweptAxis> axes, const KernelShape& shape,
            int first_swept = 0, Precision precision = Precision::float64);

  const Sweep& outline() const { return sweep_; }
  /// What the kernels need in the memory of their device. Never empty.
  std::span<const double> tables() const { return tables_; }
  /// With the tables at this address.
  Sweep bind(const double* tables, const Displacement& displacement) const;

 private:
  Sweep sweep_;
  std::vector<double> tables_;
  std::size_t table_offsets_[max_group_axes] = {};
};

}  // namespace vlasta
