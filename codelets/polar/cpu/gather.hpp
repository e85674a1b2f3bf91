#pragma once

#include <span>

#include "codelets/polar/cpu/lines.hpp"

namespace vlasta::inline codelets {

/// A run of nodes further on, in the coefficients and in each plane, to fetch meanwhile.
struct NextRun {
  const double* coefficients = nullptr;
  std::ptrdiff_t item = 0;
};

/// Interpolates one group's planes at a run of nodes, in two steps.
class Gather {
 public:
  static constexpr int most_nodes = 64;

  Gather(const PlaneSweep& sweep, int group, const LineBlocks& columns, std::ptrdiff_t group_start,
         const double* outside);

  /// Returns the first row of each stencil.
  std::span<const int> weigh(const double* rings, const double* angles, int nodes);
  /// Writes from `item` on in each of `planes`.
  void interpolate(const LaneRows& planes, std::ptrdiff_t item, NextRun next) const;

 private:
  template <int Taps, int Bands>
  void weigh_with(const double* __restrict rings, const double* __restrict angles);
  /// A vector of a lone plane's nodes at once, if their stencils follow each other along a row.
  template <int Taps, class Vector>
  bool interpolate_adjacent(int node, const double* first, std::ptrdiff_t pitch,
                            double* results) const;
  template <int Taps, int Lanes>
  void interpolate_with(const LaneRows& planes, std::ptrdiff_t item, NextRun next) const;

  const PlaneSweep& sweep_;
  const LineBlocks& columns_;
  std::ptrdiff_t group_start_;
  int nodes_ = 0;
  alignas(64) double outside_[2][plane_lanes];
  alignas(64) double weights_[2][max_taps][most_nodes];
  alignas(64) int first_rows_[most_nodes];
  alignas(64) int first_columns_[most_nodes];
};

}  // namespace vlasta::inline codelets
