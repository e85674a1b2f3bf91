#pragma once

#include "codelets/mapped/kernel.hpp"
#include "solver/operators/plane_field.hpp"

namespace vlasta::inline operators {

/// Poisson's equation on a mapped disc. Each solve goes on from the ones before.
class MappedField final : public PlaneField {
 public:
  MappedField(const Context& context, const MappedProblem& problem, SpectralBounds bounds,
              const std::vector<Axis>& space_axes);

  /// Its one tile starts with the density times the size of the map's stretch.
  void solve(const DistributedArray& densities, Wanted wanted) override;
  const DistributedArray& flow() const override { return flow_; }
  const Buffers& sums() const override { return all_sums_; }
  const std::vector<Range>& waves() const override { return waves_; }
  std::vector<Range> ring_parts() const override;
  LaterValues potential() override { return flow_.later({stream_function, stream_function + 1}); }
  void keep(Archive& checkpoint) override;
  void start_afresh() override { solves_ = 0; }
  /// Of the potential's spline, as DiscSplines takes them. It waits for the last solve.
  std::vector<double> coefficients() { return coefficients(0); }

 private:
  std::vector<double> coefficients(int solves_ago);
  template <MappedStage Stage>
  void submit(Buffer& charge, const MappedSolve& solve);

  Context context_;
  MappedKernel kernel_;
  int parts_;
  std::vector<Range> waves_;
  double solves_ = 0;         ///< Since the state was replaced, up to the two that a guess takes.
  bool is_restored_ = false;  ///< Whether the next solve's result is there already.
  // After the kernel, since they wait for the tasks that use it.
  Buffer tables_;
  Buffer work_;
  Buffer sums_;
  Buffers all_sums_{&sums_};
  DistributedArray flow_;
};

}  // namespace vlasta::inline operators
