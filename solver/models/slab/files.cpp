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
  return {"running_sums",
          "sums over the substeps so far",
          {},
          {counting("sum", SlabHistory::Stored().size())}};
}

/// What version 0.1 stored instead: the sums of a row.
ArrayLayout row_sums_layout() {
  return {"history", "", {}, {counting("sum", SlabHistory::RowSums().size())}};
}

/// Only a checkpoint within a step has it.
ArrayLayout begun_step_layout(std::size_t row_size) {
  return {"begun_step",
          "the diagnostics of the last whole step, and then the time left of the next",
          {},
          {counting("begun_step_entry", row_size + 1)}};
}

std::size_t row_size(const std::vector<Quantity>& quantities) {
  std::size_t size = 0;
  for (const Quantity& quantity : quantities)
    size += quantity.axes.empty() ? 1 : quantity.axes.front().nodes.size();
  return size;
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
  measured();
  const SlabHistory::Stored sums = history_.stored();
  std::vector<WholeArray> small{{history_layout(), {sums.begin(), sums.end()}}};
  if (is_within_step()) {
    small.push_back({begun_step_layout(last_row_.size()), last_row_});
    small.back().values.push_back(time_left_);
  }
  for (const ArrayLayout& layout : {waves, moments}) checkpoint.declare(layout);
  for (const WholeArray& array : small) checkpoint.declare(array.layout);
  for (const StateStrip& strip : arrays_.kept_strips()) write_strip(checkpoint, waves.path, strip);
  write_from_root(runtime_.world(), checkpoint, small);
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
  field_.solve(moments_);
  record();
  if (checkpoint.has(history_layout().path)) {
    SlabHistory::Stored stored{};
    read_whole(checkpoint, history_layout(), stored);
    history_ = SlabHistory::from_stored(stored);
  } else {
    SlabHistory::RowSums sums{};
    read_whole(checkpoint, row_sums_layout(), sums);
    history_ = SlabHistory::from_row_sums(sums);
  }
  const ArrayLayout begun_step = begun_step_layout(row_size(quantities()));
  if (!checkpoint.has(begun_step.path)) return;
  last_row_.resize(begun_step.fast_axes.front().nodes.size());
  read_whole(checkpoint, begun_step, last_row_);
  time_left_ = last_row_.back();
  last_row_.pop_back();
  rows_.push_back(last_row_);
  begin_step(step + 1);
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
