#include "codelets/difference/stepper.hpp"
#include "solver/models/polar/polar_model.hpp"

namespace vlasta {
namespace {

/// The drift-kinetic and the gyrokinetic model, by conservative differences and Runge-Kutta stages.
class FiniteDifference final : public PolarModel {
 public:
  explicit FiniteDifference(const ModelContext& context) : PolarModel(context) {
    DifferenceStage outline;
    outline.grid = geometry().grid;
    outline.layer_spacing = geometry().layer_spacing();
    outline.velocity_spacing = geometry().v.spacing();
    for (int ring = 0; ring < geometry().rings(); ++ring)
      rings_.emplace_back(runtime_, tiling(), outline, cuts().difference_runs, plan_.tiles_travel);
  }

 private:
  void move_by(double dt) override {
    for (RungeKuttaStage stage{0, dt};; ++stage.index) {
      for (int ring = 0; ring < geometry().rings(); ++ring) {
        rings_[ring].submit(stage, velocities(), [&](int slab) {
          return DifferenceStepper::Slab{flow(slab, ring), options_of(slab)};
        });
      }
      if (stage.is_last()) return;
      for (int ring = 0; ring < geometry().rings(); ++ring)
        sum_moments(ring, strips_of(ring, stage.target()));
      solve_field({.parallel_field = true});
    }
  }

  TaskOptions options_of(int slab) const {
    return {"ions space block", slab, 1, plan_.gpu_share.place(slab, {0, cuts().count()})};
  }
  std::vector<StateStrip> strips_of(int ring, int array) const {
    return strips_in(rings_[ring].array(array), tiling(),
                     tiling().slow.blocks_of(runtime_.world().rank()),
                     [&](int slab) { return options_of(slab); });
  }
  std::vector<StateStrip> strips(int ring) const override { return strips_of(ring, 0); }

  std::deque<DifferenceStepper> rings_;
};

}  // namespace

std::unique_ptr<PolarModel> make_finite_difference(const ModelContext& context) {
  return std::make_unique<FiniteDifference>(context);
}

}  // namespace vlasta
