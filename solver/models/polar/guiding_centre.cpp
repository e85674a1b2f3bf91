#include "solver/models/polar/polar_model.hpp"

namespace vlasta::inline models::polar {
namespace {

/// Every rank holds the whole plane, moves its own blocks of rows, and sends them to the others.
class GuidingCentre final : public PolarModel {
 public:
  GuidingCentre(const ModelContext& context, const PolarConfig& config)
      : PolarModel(context, config),
        density_(context, {"block of rows", "plane"}, tiling(), {}),
        predicted_(density_.blank({})),
        outside_(std::vector{0.0, 0.0}),
        advection_(runtime_, config.interpolation, geometry().grid,
                   {.blocks = cuts().line_blocks, .fuses = false}, /*stops_at_walls=*/true) {
    declare_levels({&density_});
  }

 private:
  void move_by(double dt) override {
    advection_.prepare(density_.rows());
    advect(predicted_, dt / 2);
    field().solve(predicted_, {});
    redistribute(density_, predicted_);
    advect(density_, dt);
    advection_.restore_mass(density_.rows(), *flow().tile(), predicted_.column(0));
  }

  /// Both moves of a step start from the same plane, and share its spline.
  void advect(const DistributedArray& plane, double dt) {
    const DistributedArray own = plane.on({context_.plan.ranks, 1}, &plane);
    advection_.interpolate(plane.rows(), *flow().tile(), dt, outside_, own.own_rows());
    redistribute(own, plane);
  }

  DistributedArray density_;
  DistributedArray predicted_;
  Buffer outside_;
  PolarAdvection advection_;
};

}  // namespace

std::unique_ptr<PolarModel> make_guiding_centre(const ModelContext& context,
                                                const PolarConfig& config) {
  return std::make_unique<GuidingCentre>(context, config);
}

}  // namespace vlasta::inline models::polar
