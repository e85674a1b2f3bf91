#pragma once

#include <deque>

#include "codelets/polar_field/kernel.hpp"
#include "solver/array/reduce.hpp"
#include "solver/operators/plane_field.hpp"

namespace vlasta::inline operators {

/// Quasineutrality in a cylinder or a torus, or Poisson's equation in a polar plane.
class PolarField final : public PlaneField {
 public:
  /// `z_blocks` cuts the points of space into whole planes. Up to `ring_parts` CPU tasks share the
  /// transforms of each. Where other ranks have other levels of mu, `adds_charge` says whether this
  /// one is to add that of its own.
  PolarField(const Context& context, PolarProblem problem, const std::vector<Axis>& space_axes,
             const Partition& z_blocks, int wave_blocks, int ring_parts,
             std::optional<bool> adds_charge = {});

  void solve(const DistributedArray& densities, Wanted wanted) override;
  /// In a torus, once after each solve: the field of its charge, taken on by a `share` of the
  /// change since the solve before, and filtered for a step of `dt`.
  void extrapolate(double share, double dt);

  const DistributedArray& flow() const override { return flow_; }
  const Buffers& sums() const override { return sums_; }
  const std::vector<Range>& waves() const override { return kernel_.waves(); }
  std::vector<Range> ring_parts() const override;
  LaterValues potential() override;
  void keep(Archive& checkpoint) override;

 private:
  /// The kernel's blocks of rings that one of the parts takes.
  std::span<const Range> rings_of(int part) const;
  void solve_from_charges(Wanted wanted, double dt = 0);

  Context context_;
  PolarFieldKernel kernel_;
  int ring_parts_;
  std::deque<Buffer> buffers_;  // After the kernel, since they wait for the tasks that use it.
  Buffer* tables_;
  bool adds_charge_;
  std::deque<Reduction> charges_;  ///< The spectrum of each z block.
  std::optional<Buffer> earlier_charge_;
  Buffers waves_;
  Buffers sums_;
  DistributedArray flow_;
  std::optional<DistributedArray> potential_;
};

}  // namespace vlasta::inline operators
