#pragma once

#include "solver/models/costs.hpp"

namespace vlasta {

inline constexpr double value_bytes = sizeof(double);

/// Adds up what one rank needs for the parts of a Distribution.
class Ledger {
 public:
  Ledger(const Config& config, const RunPlan& plan, int rank)
      : config_(config), plan_(plan), rank_(rank) {}

  Costs& costs() { return costs_; }
  /// The points of f that this rank holds between sweeps.
  double own_points(const Tiling& tiling) const;

  void reserve_scratch(std::size_t cpu_size, std::size_t cuda_size);
  /// The tiles, and the scratch of their sweeps. `kicks_copies` is for outputs between half kicks.
  void hold(const SpeciesConfig& species, const Tiling& tiling, bool kicks_copies);
  /// The halos of `scheme`, and so many exchanges of them in a step. Kicks count their own.
  void hold_halos(const SpeciesConfig& species, const Tiling& tiling, Interpolation scheme,
                  int exchanges);
  /// These count what so many of them do in a step.
  void add_drifts(const SpeciesConfig& species, const Tiling& tiling, int drifts);
  void add_kicks(const SpeciesConfig& species, const Tiling& tiling, int kicks);
  /// Beside drifts, whose sums they share.
  void add_measures(const Tiling& tiling, int measures);
  /// One AllSum of `parts` arrays of `size` values.
  void add_sums(int parts, double size, int sums);

 private:
  int stages_of(const SpeciesConfig& species) const;

  const Config& config_;
  const RunPlan& plan_;
  int rank_;
  Costs costs_;
};

}  // namespace vlasta
