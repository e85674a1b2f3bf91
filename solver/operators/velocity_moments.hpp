#pragma once

#include "solver/array/reduce.hpp"
#include "solver/operators/distribution.hpp"

namespace vlasta::inline operators {

/// Sums of f over the velocities, with any weights, as arrays over space.
class VelocityMoments {
 public:
  /// `weights` has an array over the velocities for each moment. The rows of tiles lie on `grid`.
  /// With `of_entropy` they weigh −f ln f.
  VelocityMoments(const Distribution& f, std::span<const double> weights, const RankGrid& grid,
                  bool of_entropy = false);
  VelocityMoments(const Distribution& f, std::span<const double> weights)
      : VelocityMoments(f, weights, f.grid()) {}

  /// For each of this rank's rows; and then `reduce` on every rank.
  void add(const TileRow& row);
  void reduce() { sums_.reduce(); }
  /// Instead, for the ranks that hold a part of one row: its sums.
  Buffer& sum_of(const TileRow& row);
  /// A field with a component for each moment.
  const DistributedArray& sums() const { return sums_.sum(); }

 private:
  const Distribution& f_;
  Buffer weights_;
  int count_;
  bool of_entropy_;
  Reduction sums_;
};

/// The weights of 1, of each component of v, and of v², over `cell_volume`.
std::vector<double> fluid_weights(std::span<const Axis> velocity_axes);

}  // namespace vlasta::inline operators
