#pragma once

#include "codelets/common/teams.hpp"
#include "codelets/source/supply.hpp"

namespace vlasta {

/// What a source gives, and a sink takes, in half a step. The sums over space come first.
enum SupplySum {
  mass_taken,
  potential_energy_taken,
  potential_energy_given,
  mass_given,
  kinetic_energy_given,
  supply_sum_count
};

/// One team for each SupplySum.
struct AddUpSupply {
  SupplyLayout layout;
  const double* supply;
  const double* density;
  const double* potential;
  int row_length;  ///< Of x, if that has walls; else 0.
  double charge_to_mass;
  double* sums;

  /// Less what the walls alone would make there, whose work is their circuit's.
  VLASTA_FORMULA double potential_at(std::size_t point) const {
    if (row_length == 0) return potential[point];
    const double share = supply[layout.of(SupplyLayout::far_wall_share) + point];
    return potential[point] - (1 - share) * potential[0] - share * potential[row_length - 1];
  }

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    double sum = 0;
    for (std::size_t point = team.member(); index < mass_given && point < layout.points;
         point += team.size()) {
      const double mass =
          index == potential_energy_given
              ? supply[layout.of(SupplyLayout::counted_gain) + point]
              : supply[layout.of(SupplyLayout::counted_loss) + point] * density[point];
      sum += index == mass_taken ? mass : mass * charge_to_mass * potential_at(point);
    }
    sum = team.sum(sum);
    if (team.member() == 0) sums[index] = sum + supply[layout.of(SupplyLayout::arrays) + index];
  }
};

/// Writes into a log what a supply is about to do to the f that has these moments.
struct CountSupply {
  static constexpr const char* name = "reduction_source";
  SupplyLayout layout;
  int dimensions = 0;
  int row_length = 0;
  double charge_to_mass = 0;
  std::size_t at = 0;

  double bytes() const { return 40.0 * static_cast<double>(layout.points); }

  template <class Device>
  void run(Device& device, In supply, In moments, In field, InOut log) const {
    for_each_team(device, supply_sum_count, static_cast<int>(layout.points),
                  AddUpSupply{layout, supply.data(), moments.data(),
                              field.data() + dimensions * layout.points, row_length, charge_to_mass,
                              log.data() + at});
  }
};

}  // namespace vlasta
