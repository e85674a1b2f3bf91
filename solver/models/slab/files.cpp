#include <algorithm>

#include "solver/models/grids.hpp"
#include "solver/models/slab/model.hpp"
#include "solver/models/state_files.hpp"

namespace vlasta {
namespace {

/// The doubles of a WavePlane.
std::vector<Coordinate> plane_axes(const WavePlane& plane) {
  return {wavenumbers("ky", plane.highest_y, plane.lowest_ky),
          counting("part_of_kx", 2 * plane.row_waves())};
}

ArrayLayout waves_layout(const Config& config, const WavePlane& plane) {
  const std::vector<Axis> axes = phase_axes(config, config.species.front());
  return {"ions/waves", "waves of g / F: the real and imaginary part at each kx, from the lowest",
          coordinates_of(std::vector{axes[3], axes[2], axes[4]}), plane_axes(plane)};
}

ArrayLayout moments_layout(const SlabGrid& grid) {
  return {"moments",
          "integrals of the waves over v and mu",
          {counting("moment", slab_moments), counting("z_index", grid.z_points)},
          plane_axes(grid.plane)};
}

ArrayLayout history_layout() {
  return {"history", "sums over the steps so far", {}, {counting("sum", SlabHistory::entries)}};
}

StateStrip moments_strip(const SlabGrid& grid, const Tiling& tiling, const Buffers& all,
                         int block) {
  const Range columns = tiling.fast.block(block);
  return {0,
          columns.begin,
          {{0, slab_moments * grid.z_points}, columns.size(), tiling.stride(), 1},
          {all[block]},
          {}};
}

ArrayLayout space_layout(const Config& config, const char* path, const char* description) {
  return {path, description, {}, coordinates_of(config.space_axes)};
}

}  // namespace

std::vector<ArrayLayout> GyrokineticSlab::state_layouts() const {
  ArrayLayout layout = phase_layout(config_, config_.species.front());
  layout.description = "perturbed distribution function g";
  return {layout};
}

void GyrokineticSlab::visit_state(int /*index*/, const StateVisitor& visitor) {
  if (!real_view_) real_view_.emplace(runtime_, config_, grid_, share_, table_values_);
  real_view_->visit(arrays_, step_, visitor);
}

void GyrokineticSlab::save(ArrayWriter& checkpoint) {
  const ArrayLayout waves = waves_layout(config_, grid_.plane);
  const ArrayLayout moments = moments_layout(grid_);
  for (const ArrayLayout& layout : {waves, moments, history_layout()}) checkpoint.declare(layout);
  for (const StateStrip& strip : arrays_.kept_strips()) write_strip(checkpoint, waves.path, strip);
  measured();
  write_from_root(runtime_.world(), checkpoint,
                  {{history_layout(), {history_.values.begin(), history_.values.end()}}});
  for (int block = 0; runtime_.world().is_root() && block < share_.all_blocks().end; ++block) {
    write_strip(checkpoint, moments.path,
                moments_strip(grid_, share_.tiling, moments_.all(), block));
  }
}

void GyrokineticSlab::restore(ArrayReader& checkpoint, std::int64_t step) {
  resume_at(step);
  const ArrayLayout waves = waves_layout(config_, grid_.plane);
  for (const StateStrip& strip : arrays_.kept_strips()) read_strip(checkpoint, waves, strip);
  for (int block = 0; block < share_.all_blocks().end; ++block) {
    read_strip(checkpoint, moments_layout(grid_),
               moments_strip(grid_, share_.tiling, moments_.all(), block));
  }
  checkpoint.read(history_layout(),
                  whole_patch(history_layout(), std::span<double>(history_.values)));
  field_.solve(moments_);
  record();
}

std::vector<double> GyrokineticSlab::in_real_space(const Buffers& blocks, int part) const {
  if (!runtime_.world().is_root()) return {};
  std::vector<HostView<const double>> views;
  for (Buffer* block : blocks) views.push_back(block->read());
  const Strip planes = blocks_shape_.of(views);
  const RealSpace space(grid_.plane, config_.space_axes[0].points, config_.space_axes[1].points, 1);
  const HostMemory scratch(space.scratch_size());
  Cpu device{scratch.values()};
  std::vector<double> values;
  for (int z = 0; z < grid_.z_points; ++z) {
    const double* plane = space.to_points(device, planes, part * grid_.z_points + z);
    values.insert(values.end(), plane, plane + space.points());
  }
  return values;
}

void GyrokineticSlab::write_snapshot(ArrayWriter& file) {
  const WholeArray phi{space_layout(config_, "phi", "electric potential"),
                       in_real_space(field_.all(), slab_phi)};
  declare_state(file);
  file.declare(phi.layout);
  write_from_root(runtime_.world(), file, {phi});
  write_state(file);
}

void GyrokineticSlab::write_moments(ArrayWriter& file) {
  std::vector<WholeArray> arrays{
      {space_layout(config_, "phi", "electric potential"), in_real_space(field_.all(), slab_phi)},
      {space_layout(config_, "ions/density", "integral of J0 g"),
       in_real_space(moments_.all(), slab_density)},
      {space_layout(config_, "ions/velocity_z", "integral of v J0 g"),
       in_real_space(moments_.all(), slab_flow)},
      {space_layout(config_, "ions/temperature", "integral of (v^2/3 + 2 mu/3 - 1) J0 g"),
       in_real_space(moments_.all(), slab_heat)}};
  for (double& heat : arrays.back().values) heat *= 2.0 / 3;
  for (const WholeArray& array : arrays) file.declare(array.layout);
  write_from_root(runtime_.world(), file, arrays);
}

}  // namespace vlasta
