#pragma once

#include <deque>
#include <string>
#include <vector>

#include "codelets/fill/gather.hpp"
#include "solver/array/archive.hpp"
#include "solver/array/reduce.hpp"
#include "solver/config/config.hpp"

namespace vlasta::inline models {

/// Gathers the planes of `output.slices` from the tiles of one species.
class Slices {
 public:
  /// The planes are named after `path`, the whole array's.
  Slices(const Context& context, const Config& config, const SpeciesGrid& species,
         const std::string& path);

  /// Those that the planes pass through, one plane after another.
  std::span<const int> space_points() const { return space_points_; }
  /// Collective. Takes them from the `sample` of f at those points, or without one from `visit`.
  void put_into(Archive& file, const DistributedArray* sample, const Archive::Rows& visit);

  struct Slice {
    ArrayLayout layout;
    PlaneInStrip plane;  ///< In all of f: its points are velocities, and its items space points.
    PlaneInStrip in_sample;
    Range sampled;  ///< Its part of `space_points`.
  };

 private:
  bool crosses(const Slice& slice, Range columns) const;

  Context context_;
  std::vector<Slice> slices_;
  std::vector<int> space_points_;
  std::deque<Reduction> planes_;
  std::deque<Buffer> zeros_;
};

}  // namespace vlasta::inline models
