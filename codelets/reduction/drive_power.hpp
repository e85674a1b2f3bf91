#pragma once

#include "codelets/common/teams.hpp"
#include "codelets/irregular/irregular_sweep.hpp"
#include "codelets/reduction/velocity_moments.hpp"

namespace vlasta::inline codelets {

/// Sums over phase space of f times the drive's product with v, and with the whole field. They give
/// the drive's work over any part of a kick.
enum DriveSum { drive_velocity, drive_field, drive_sum_count };

/// One team for each. `drive` and `field` have an array over all space for each axis.
struct AddUpDrive {
  const double* fluid;
  const double* drive;
  const double* field;
  StripWeights weights;
  std::int64_t space_points;
  int dimensions;
  int batch;
  double* sums;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    double sum = 0;
    for (int item = team.member(); item < batch; item += team.size()) {
      for (int axis = 0; axis < dimensions; ++axis) {
        const std::int64_t at = axis * space_points + item;
        sum +=
            weights.of_item(item) * drive[at] *
            (index == drive_velocity ? fluid[(1L + axis) * batch + item] : field[at] * fluid[item]);
      }
    }
    sum = team.sum(sum);
    if (team.member() == 0) sums[index] = sum;
  }
};

/// For a row of tiles whose first space point is `first_item`.
struct SumDrive {
  static constexpr const char* name = "reduction_drive";
  SumVelocityMoments fluid;  ///< The density, and the flux along each axis.
  std::int64_t space_points = 0;
  int first_item = 0;

  static std::size_t scratch_size(int batch) {
    return (1UL + max_group_axes) * batch + velocity_sums_scratch;
  }
  double bytes() const { return fluid.bytes(); }

  /// The weights of the space points are one buffer, or none.
  template <class Device>
  void run(Device& device, Many<In> tiles, In weights, Many<In> space_weights, In drive, In field,
           Out sums) const {
    fluid.run(device, tiles, weights, Out{device.scratch});
    for_each_team(
        device, drive_sum_count, fluid.shape.batch,
        AddUpDrive{
            device.scratch.data(),
            drive.data() + first_item,
            field.data() + first_item,
            {nullptr, space_weights.size() > 0 ? space_weights[0].data() + first_item : nullptr},
            space_points,
            fluid.count - 1,
            fluid.shape.batch,
            sums.data()});
  }
};

}  // namespace vlasta::inline codelets
