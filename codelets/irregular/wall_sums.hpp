#pragma once

#include <algorithm>
#include <vector>

#include "codelets/common/teams.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/irregular/irregular_sweep.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// Sums of what a wall has absorbed, or a mirror has turned round: f times 1, v², and each
/// velocity.
enum WallSum { wall_particles, wall_speed_squared, wall_momentum, wall_sum_count = 5 };
inline constexpr int both_walls_sums = 2 * wall_sum_count;

/// One team for each sum of each wall. `losses` has a pair for each item.
struct AddUpWallLosses {
  const double* losses;
  StripWeights weights;
  Displacement velocities;
  int batch;
  bool mirrors[2];
  double* sums;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    const int side = index / wall_sum_count;
    const int kind = index % wall_sum_count;
    double sum = 0;
    // A mirror gives back all but the momentum along x.
    for (int item = team.member(); item < batch && (!mirrors[side] || kind == wall_momentum);
         item += team.size()) {
      double factor = kind == wall_particles ? 1 : 0;
      VLASTA_UNROLL
      for (int axis = 0; axis < max_group_axes; ++axis) {
        const double velocity = velocities.rate[axis] != nullptr ? velocities.rate[axis][item] : 0;
        if (kind == wall_speed_squared) factor += velocity * velocity;
        if (kind == wall_momentum + axis) factor = velocity;
      }
      sum += factor * weights.of_item(item) * losses[2L * item + side];
    }
    sum = team.sum(sum);
    if (team.member() == 0) sums[index] = sum;
  }
};

/// What the walls have collected since the start: the charge of each, then each species' sums.
inline constexpr int wall_count = 2;

/// One team adds the sums of a drift of a few species to that.
struct AddToWalls {
  static constexpr int most = 8;
  struct Species {
    const double* sums;
    double cell;  ///< The volume that turns sums into integrals.
    double charge;
    double emitted[wall_count];  ///< The particles that entered in this drift.
  };
  Species species[most];
  int first;
  int count;
  double* collected;

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int /*index*/) const {
    for (int sum = team.member(); sum < both_walls_sums; sum += team.size()) {
      for (int index = 0; index < count; ++index) {
        const double gain = species[index].cell * species[index].sums[sum];
        collected[wall_count + (first + index) * both_walls_sums + sum] += gain;
        if (sum % wall_sum_count != wall_particles) continue;
        const int side = sum / wall_sum_count;
        collected[side] += species[index].charge * (gain - species[index].emitted[side]);
      }
    }
  }
};

/// Takes the wall sums from the end of each species' moments.
struct CollectOnWalls {
  static constexpr const char* name = "reduction_walls";
  std::vector<AddToWalls::Species> species;

  double bytes() const { return 24.0 * both_walls_sums * static_cast<double>(species.size()); }

  template <class Device>
  void run(Device& device, Many<In> moments, InOut collected) const {
    for (int first = 0; first < moments.size(); first += AddToWalls::most) {
      AddToWalls some{
          {}, first, std::min(AddToWalls::most, moments.size() - first), collected.data()};
      for (int index = 0; index < some.count; ++index) {
        some.species[index] = species[first + index];
        some.species[index].sums = moments[first + index].last(both_walls_sums).data();
      }
      for_each_team(device, 1, both_walls_sums, some);
    }
  }
};

}  // namespace vlasta::inline codelets
