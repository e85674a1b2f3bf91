#include "codelets/polar/plane_sweep.hpp"

namespace vlasta::inline codelets {

PlanePlan::PlanePlan(Interpolation scheme, const PolarGrid& grid, bool go_on) {
  const int bands = bands_of(scheme);
  sweep_.scheme = scheme;
  sweep_.grid = grid;
  sweep_.taps = taps_of(scheme);
  sweep_.ghosts = grid.is_disc() ? std::min(8, grid.radii - 1) : 0;
  if (go_on) {
    sweep_.taps = 6;
    sweep_.ghosts = sweep_.outer_ghosts = 8;
  }
  sweep_.radial = factorise_spline(bands, sweep_.row_length(), false, tables_);
  poloidal_at_ = tables_.size();
  sweep_.poloidal = factorise_spline(bands, grid.angles, true, tables_);
  ends_at_ = tables_.size();
  sweep_.ends = clamp_spline(bands, sweep_.row_length(), tables_);
  tables_.push_back(0);
}

PlaneSweep PlanePlan::bind(const double* tables, int layers, int planes, int blocks) const {
  PlaneSweep bound = sweep_;
  bound.layers = layers;
  bound.planes = planes;
  bound.lanes = planes > 2 && sweep_.outer_ghosts == 0 ? plane_lanes : 1;
  bound.blocks = blocks;
  if (tables == nullptr) return bound;
  bound.radial.tables = tables;
  bound.poloidal.tables = tables + poloidal_at_;
  bound.ends.table = tables + ends_at_;
  return bound;
}

}  // namespace vlasta::inline codelets
