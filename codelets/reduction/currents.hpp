#pragma once

#include "codelets/common/teams.hpp"
#include "codelets/displacement/gyration.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

// A species' fluxes are arrays over space of ∫ f dv, and then of ∫ v f dv along each velocity axis.

/// Sums over space, for a unit mass: the gains of momentum and energy in the first part of a kick,
/// and the drive's work in that part and in all of it.
enum KickSum {
  momentum_gain,
  energy_gain = momentum_gain + max_group_axes,
  first_drive_work,
  whole_drive_work,
  kick_sum_count
};

/// Interpolation keeps the first moments, so the fluxes follow the motion of the particles.
struct KickFluxesAt {
  FieldArrays field;
  FieldArrays drive;  ///< Its values may be null.
  double first_impulse;
  double whole_impulse;
  const double* volumes;
  const double* fluxes;
  double* kicked;
  double* terms;  ///< An array for each KickSum.

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t point) const {
    const std::int64_t step = field.step;
    const double density = kicked[point] = fluxes[point];
    const Triple flux = FieldArrays{fluxes + step, step, field.velocity_axes}.electric(point);
    const Triple driving = drive.values != nullptr ? drive.electric(point) : Triple{};
    const auto keep = [&](int sum, double value) {
      terms[sum * step + point] = volumes[point] * value;
    };
    for (const bool is_whole : {false, true}) {
      const Gyration gyration(field.magnetic(point), is_whole ? whole_impulse : first_impulse);
      const Triple push = gyration.push(field.electric(point));
      const Triple mean = gyration.mean(flux + push * density);
      const Triple gain = (mean - flux) * 2;
      keep(is_whole ? whole_drive_work : first_drive_work, 2 * gyration.push(driving).dot(mean));
      if (!is_whole) keep(energy_gain, 2 * push.dot(mean));
      for (int axis = 0; axis < max_group_axes; ++axis) {
        if (!is_whole) keep(momentum_gain + axis, gain[axis]);
        if (is_whole && axis < field.velocity_axes)
          kicked[(1 + axis) * step + point] = flux[axis] + gain[axis];
      }
    }
  }
};

/// One team for each.
struct AddUpArrays {
  const double* arrays;
  std::int64_t size;
  double* sums;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    double sum = 0;
    for (std::int64_t at = team.member(); at < size; at += team.size())
      sum += arrays[index * size + at];
    sum = team.sum(sum);
    if (team.member() == 0) sums[index] = sum;
  }
};

/// Writes the fluxes after a kick in a magnetic field, and each KickSum.
struct KickFluxes {
  static constexpr const char* name = "reduction_kick";
  int points = 0;
  int velocity_axes = 0;
  double first_impulse = 0;
  double whole_impulse = 0;

  static std::size_t scratch_size(int points) { return std::size_t{kick_sum_count} * points; }
  double bytes() const { return 400.0 * points; }

  /// `drive` is one buffer, or none.
  template <class Device>
  void run(Device& device, In field, Many<In> drive, In volumes, In fluxes, Out kicked,
           Out sums) const {
    double* terms = device.scratch.data();
    for_each(device, 1, points,
             KickFluxesAt{{field.data(), points, velocity_axes},
                          {drive.size() > 0 ? drive[0].data() : nullptr, points, velocity_axes},
                          first_impulse,
                          whole_impulse,
                          volumes.data(),
                          fluxes.data(),
                          kicked.data(),
                          terms});
    for_each_team(device, kick_sum_count, points, AddUpArrays{terms, points, sums.data()});
  }
};

struct CopyArrays {
  const double* from;
  std::int64_t from_step;
  double* to;
  std::int64_t to_step;

  VLASTA_FORMULA void operator()(std::int64_t array, std::int64_t at) const {
    to[array * to_step + at] = from[array * from_step + at];
  }
};

/// From the blocks of space, each with its part of `count` arrays, to whole arrays.
struct JoinBlocks {
  static constexpr const char* name = "reduction_join";
  std::vector<int> edges;
  int count = 0;

  double bytes() const { return 16.0 * count * edges.back(); }

  template <class Device>
  void run(Device& device, Many<In> blocks, Out whole) const {
    for (int block = 0; block < blocks.size(); ++block) {
      const int size = edges[block + 1] - edges[block];
      for_each(device, count, size,
               CopyArrays{blocks[block].data(), size, whole.data() + edges[block], edges.back()});
    }
  }
};

}  // namespace vlasta::inline codelets
