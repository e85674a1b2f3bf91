#pragma once

#include <deque>

#include "codelets/polar_field/kernel.hpp"
#include "solver/array/reduce.hpp"

namespace vlasta::inline operators {

/// Quasineutrality in a cylinder, or Poisson's equation in a polar plane. Every rank solves the
/// whole field.
class PolarField {
 public:
  /// What a solve gives beside the flow across the planes.
  struct Wanted {
    bool parallel_field = false;
    bool sums = false;
  };

  /// `z_blocks` cuts the points of space into whole planes. Up to `ring_parts` CPU tasks share the
  /// transforms of each. Where other ranks have other levels of mu, `adds_charge` says whether this
  /// one is to add that of its own.
  PolarField(const Context& context, PolarProblem problem, const std::vector<Axis>& space_axes,
             const Partition& z_blocks, int wave_blocks, int ring_parts,
             std::optional<bool> adds_charge = {});

  /// `densities` has those blocks, or blocks of their rows, and a column for each mu. Each tile
  /// starts with a density.
  void solve(const DistributedArray& densities, Wanted wanted);

  const PolarFieldKernel& kernel() const { return kernel_; }
  int ring_parts() const { return ring_parts_; }
  /// The kernel's blocks of rings that one of those takes.
  std::span<const Range> rings_of(int part) const;
  /// With those z blocks, a level for each mu, and a component for each FlowPart.
  const DistributedArray& flow() const { return flow_; }
  /// The WaveSums of each block of waves.
  const Buffers& sums() const { return sums_; }
  /// Of the last solve.
  LaterValues potential();

 private:
  Context context_;
  PolarFieldKernel kernel_;
  int ring_parts_;
  std::deque<Buffer> buffers_;  // After the kernel, since they wait for the tasks that use it.
  Buffer* tables_;
  bool adds_charge_;
  std::deque<Reduction> charges_;  ///< The spectrum of each z block.
  Buffers waves_;
  Buffers sums_;
  DistributedArray flow_;
  std::optional<DistributedArray> potential_;
};

}  // namespace vlasta::inline operators
