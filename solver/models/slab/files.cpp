#include "solver/models/slab/model.hpp"

namespace vlasta::inline models::slab {

ArrayLayout GyrokineticSlab::f_layout(int /*species*/) const {
  ArrayLayout layout = space_layout("ions/f", "perturbed distribution function g");
  layout.slow_axes = coordinates_of(config_.species_grids[0].velocity_axes);
  return layout;
}

void GyrokineticSlab::visit_f(int /*species*/, const RowVisitor& visitor) {
  if (!real_view_) real_view_.emplace(runtime_, config_, grid_, batches_, table_values_);
  real_view_->visit(g_[0], step_, visitor);
}

void GyrokineticSlab::declare_checkpoint(Archive& checkpoint) {
  const DistributedArray& moments = moments_.sum();
  checkpoint.keep(moments.tiling().stored_as("moments", "integrals of the waves over v and mu"),
                  moments);
  if (!checkpoint.is_read()) measured();
  if (checkpoint.has("running_sums")) {
    SlabHistory::Stored sums = history_.stored();
    checkpoint.keep(
        list_layout("running_sums", "sums over the substeps so far", "sum", sums.size()),
        std::span<double>(sums));
    history_ = SlabHistory::from_stored(sums);
  } else {
    // Version 0.1 stored the sums of a row.
    SlabHistory::RowSums sums{};
    checkpoint.keep(list_layout("history", "", "sum", sums.size()), std::span<double>(sums));
    history_ = SlabHistory::from_row_sums(sums);
  }
  if (checkpoint.is_read() ? !checkpoint.has("begun_step") : !is_within_step()) return;
  if (checkpoint.is_read()) last_row_ = blank_row();
  std::vector<double*> values;
  for (double& value : last_row_) values.push_back(&value);
  values.push_back(&time_left_);
  checkpoint.keep(
      list_layout("begun_step",
                  "the diagnostics of the last whole step, and then the time left of the next",
                  "begun_step_entry", values.size()),
      values);
}

void GyrokineticSlab::resume(ArrayReader& /*checkpoint*/) {
  solve_field(moments_);
  record();
  if (!is_within_step()) return;
  rows_.push_back(last_row_);
  begin_step(step_ + 1);
}

LaterValues GyrokineticSlab::in_real_space(const DistributedArray& field, int part, double scale) {
  if (!runtime_.world().is_root()) return {};
  if (!planes_)
    planes_.emplace(grid_.plane, config_.space_axes[0].points, config_.space_axes[1].points, 1);
  std::vector<LaterValues> blocks;
  for (Buffer* block : field.column(0)) blocks.push_back(later_values(*block));
  return [=, this] {
    std::vector<std::vector<double>> waves;
    for (const LaterValues& block : blocks) waves.push_back(block());
    const HostMemory scratch(planes_->scratch_size());
    Cpu device{scratch.values()};
    std::vector<double> values;
    for (int z = 0; z < grid_.z_points; ++z) {
      const double* plane =
          planes_->to_points(device, field_shape_.of(waves), part * grid_.z_points + z);
      for (const double value : std::span(plane, planes_->points()))
        values.push_back(scale * value);
    }
    return values;
  };
}

void GyrokineticSlab::declare_file(FileKind kind, Archive& file) {
  if (kind == FileKind::checkpoint) return declare_checkpoint(file);
  file.put(space_layout("phi", "electric potential"), in_real_space(field_, slab_phi));
  if (kind == FileKind::snapshot) return;
  file.put(space_layout("ions/density", "integral of J0 g"),
           in_real_space(moments_.sum(), slab_density));
  file.put(space_layout("ions/velocity_z", "integral of v J0 g"),
           in_real_space(moments_.sum(), slab_flow));
  file.put(space_layout("ions/temperature", "integral of (v^2/3 + 2 mu/3 - 1) J0 g"),
           in_real_space(moments_.sum(), slab_heat, 2.0 / 3));
}

}  // namespace vlasta::inline models::slab
