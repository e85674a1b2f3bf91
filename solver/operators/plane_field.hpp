#pragma once

#include "solver/array/archive.hpp"

namespace vlasta::inline operators {

/// The potential of magnetised charges, and its flow across the (r, theta) planes. Every rank
/// solves the whole field.
class PlaneField {
 public:
  /// What a solve gives beside the flow across the planes.
  struct Wanted {
    bool parallel_field = false;
    bool sums = false;
    bool is_midpoint = false;  ///< Of a substep, whose end is solved next.
  };

  virtual ~PlaneField() = default;

  /// `densities` has the z blocks, or blocks of their rows, and a column for each mu.
  virtual void solve(const DistributedArray& densities, Wanted wanted) = 0;
  /// With those z blocks, a level for each mu, and a component for each FlowPart.
  virtual const DistributedArray& flow() const = 0;
  /// The WaveSums of each block of `waves`. A torus or a mapped disc adds an array over r.
  virtual const Buffers& sums() const = 0;
  virtual const std::vector<Range>& waves() const = 0;
  /// The rings that each of the CPU tasks of a plane takes.
  virtual std::vector<Range> ring_parts() const = 0;
  /// Of the last solve.
  virtual LaterValues potential() = 0;
  /// What a checkpoint must hold of the earlier solves,
  virtual void keep(Archive& checkpoint) = 0;
  /// which mean nothing once the state has been replaced.
  virtual void start_afresh() {}
};

}  // namespace vlasta::inline operators
