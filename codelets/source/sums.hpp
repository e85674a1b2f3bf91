#pragma once

#include "codelets/common/teams.hpp"
#include "codelets/source/apply.hpp"

namespace vlasta::inline codelets {

/// What a source gives, and a sink takes, in half a step. The sums over space come first.
enum SourceSum {
  mass_taken,
  potential_energy_taken,
  potential_energy_given,
  mass_given,
  kinetic_energy_given,
  source_sum_count
};

/// One team for each SourceSum.
struct AddUpSource {
  SourceLayout layout;
  const double* source;
  const double* density;
  const double* potential;
  int row_length;  ///< Of x, if that has walls; else 0.
  double charge_to_mass;
  double* sums;

  /// Less what the walls alone would make there, whose work is their circuit's.
  VLASTA_FORMULA double potential_at(std::size_t point) const {
    if (row_length == 0) return potential[point];
    const double share = source[layout.of(SourceLayout::far_wall_share) + point];
    return potential[point] - (1 - share) * potential[0] - share * potential[row_length - 1];
  }

  template <class Team>
  VLASTA_FORMULA void operator()(Team& team, int index) const {
    double sum = 0;
    for (std::size_t point = team.member(); index < mass_given && point < layout.points;
         point += team.size()) {
      const double mass =
          index == potential_energy_given
              ? source[layout.of(SourceLayout::counted_gain) + point]
              : source[layout.of(SourceLayout::counted_loss) + point] * density[point];
      sum += index == mass_taken ? mass : mass * charge_to_mass * potential_at(point);
    }
    sum = team.sum(sum);
    if (team.member() == 0) sums[index] = sum + source[layout.of(SourceLayout::arrays) + index];
  }
};

/// Writes into a log what a source is about to do to the f that has these moments.
struct CountSource {
  static constexpr const char* name = "reduction_source";
  SourceLayout layout;
  int dimensions = 0;
  int row_length = 0;
  double charge_to_mass = 0;
  std::size_t at = 0;

  double bytes() const { return 40.0 * static_cast<double>(layout.points); }

  template <class Device>
  void run(Device& device, In source, In moments, In field, InOut log) const {
    for_each_team(device, source_sum_count, static_cast<int>(layout.points),
                  AddUpSource{layout, source.data(), moments.data(),
                              field.data() + dimensions * layout.points, row_length, charge_to_mass,
                              log.data() + at});
  }
};

}  // namespace vlasta::inline codelets
