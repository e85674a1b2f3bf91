#include "solver/models/polar/polar_model.hpp"
#include "solver/operators/differences.hpp"

namespace vlasta::inline models::polar {
namespace {

/// The drift-kinetic and the gyrokinetic model, by conservative differences and Runge-Kutta stages.
class FiniteDifference final : public PolarModel {
 public:
  FiniteDifference(const ModelContext& context, const PolarConfig& config)
      : PolarModel(context, config) {
    DifferenceStage outline;
    outline.grid = geometry().grid;
    outline.layer_spacing = geometry().layer_spacing();
    outline.velocity_spacing = geometry().v.spacing();
    std::vector<const DistributedArray*> state;
    for (int level = 0; level < geometry().mu.points; ++level) {
      DistributedArray f(context, {"ions space block", "ions velocity block"}, tiling(),
                         context.plan.column_grid());
      state.push_back(
          &levels_.emplace_back(std::move(f), outline, cuts().difference_runs).arrays()[0]);
    }
    declare_levels(state);
  }

 private:
  void move_by(double dt) override {
    for (const RungeKuttaStage& stage : RungeKutta::stages(dt)) {
      for (int level = 0; Differences & differences : levels_)
        differences.submit(stage, velocities(), flow().column(level++));
      if (stage.is_last()) return;
      for (int level = 0; const Differences& differences : levels_)
        sum_moments(level++, differences.arrays().target_of(stage));
      solve_field({.parallel_field = true});
    }
  }

  std::deque<Differences> levels_;
};

}  // namespace

std::unique_ptr<PolarModel> make_finite_difference(const ModelContext& context,
                                                   const PolarConfig& config) {
  return std::make_unique<FiniteDifference>(context, config);
}

}  // namespace vlasta::inline models::polar
