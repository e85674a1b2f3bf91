#pragma once

#include "solver/array/reduce.hpp"

namespace vlasta::inline operators {

/// One species' f. Between sweeps, each rank holds all of space for its own velocity blocks.
class Distribution : public DistributedArray {
 public:
  Distribution(const Context& context, const std::string& name, const Tiling& tiling,
               Storage storage = {Storage::strips});

  const std::string& name() const { return name_; }
  const std::vector<Axis>& space_axes() const { return tiling().fast_axes; }
  const std::vector<Axis>& velocity_axes() const { return tiling().slow_axes; }
  bool has_all_velocities(const TileRow& row) const {
    return row.shape.points() == tiling().slow.points();
  }
  /// Sets f to a function of space times a function of velocity, given at their nodes.
  void fill_product(std::span<const double> of_space, std::span<const double> of_velocity) const;

 private:
  std::string name_;
};

/// Makes rows of tiles non-negative, and keeps the density that they hold.
class Clipper {
 public:
  explicit Clipper(const Distribution& f);

  /// Every rank that has a part of the row calls it.
  void operator()(const TileRow& row);

 private:
  const Distribution& f_;
  Reduction sums_;
  std::optional<Buffer> weights_;
};

}  // namespace vlasta::inline operators
