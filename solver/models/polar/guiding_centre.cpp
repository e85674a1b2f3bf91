#include "solver/models/polar/guiding_centre.hpp"

namespace vlasta::inline models::polar {

GuidingCentre::GuidingCentre(const ModelContext& context, const PolarConfig& config)
    : PolarModel(context, config),
      density_(context, {"block of rows", "plane"}, tiling(), {}),
      advection_(runtime_, config.interpolation, geometry().grid,
                 {.blocks = cuts().line_blocks, .fuses = false},
                 {.stops_at_walls = true, .takes_four_stages = config.mapped.has_value()}),
      predicted_(density_.blank({})),
      outside_(std::vector{0.0, 0.0}) {
  declare_levels({&density_});
}

void GuidingCentre::move_by(double dt) {
  advection_.prepare(density_.rows());
  advect(predicted_, dt / 2);
  solve_midpoint(predicted_);
  redistribute(density_, predicted_);
  advect(density_, dt);
  restore_mass(predicted_.column(0));
}

void GuidingCentre::advect(const DistributedArray& plane, double dt) {
  const DistributedArray own = plane.on({context_.plan.ranks, 1}, &plane);
  advection_.interpolate(plane.rows(), *flow().tile(), dt, outside_, own.own_rows());
  redistribute(own, plane);
}

}  // namespace vlasta::inline models::polar
