#include "solver/models/flux_tube/model.hpp"

#include <fmt/format.h>

#include <complex>

#include "solver/base/input_error.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// A potential of the row `y`, by kx and z.
std::vector<std::complex<double>> mode_structure(const TubeGrid& grid, const Strip& field, int y,
                                                 int potential) {
  std::vector<std::complex<double>> values;
  std::complex<double> peak;
  for (int x = -grid.plane.highest_x; x <= grid.plane.highest_x; ++x) {
    const ModeInPlanes<double> line(grid.plane, field, x, y);
    const auto at = [&](int row) { return std::complex(line[row].real, line[row].imag); };
    for (int z = 0; z < grid.z_points; ++z) {
      values.push_back(at(potential * grid.z_points + z));
      if (std::abs(at(z)) > std::abs(peak)) peak = at(z);
    }
  }
  for (std::complex<double>& value : values) value = peak != 0.0 ? value / peak : value;
  return values;
}

}  // namespace

ArrayLayout FluxTube::f_layout(int species) const {
  if (!config_.has_box) throw InputError(lacks_box);
  ArrayLayout layout =
      space_layout(config_.species_grids[species].name + "/f", "perturbed distribution function g");
  layout.slow_axes = coordinates_of(config_.species_grids[species].velocity_axes);
  layout.precision = config_.precision;
  return layout;
}

void FluxTube::visit_f(int species, const RowVisitor& visitor) {
  if (!real_view_) real_view_.emplace(runtime_, config_, grid_, batches_, tables_);
  real_view_->visit(g_[0], species, step_, visitor);
}

void FluxTube::declare_checkpoint(Archive& checkpoint) {
  if (!checkpoint.is_read()) measured();
  report_.declare(checkpoint);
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

void FluxTube::resume(ArrayReader& /*checkpoint*/) {
  sum_sources();
  record();
  agree_on_convergence();
  if (!is_within_step()) return;
  rows_.push_back(last_row_);
  begin_step(step_ + 1);
}

std::function<std::vector<std::vector<double>>()> FluxTube::later_tiles(
    const DistributedArray& field) const {
  std::vector<LaterValues> blocks;
  for (Buffer* block : field.column(0)) blocks.push_back(later_values(*block));
  return [blocks] {
    std::vector<std::vector<double>> tiles;
    for (const LaterValues& block : blocks) tiles.push_back(block());
    return tiles;
  };
}

LaterValues FluxTube::in_real_space(const DistributedArray& field, int part, double scale) {
  if (!runtime_.world().is_root()) return {};
  if (!planes_)
    planes_.emplace(grid_.plane, config_.space_axes[0].points, config_.space_axes[1].points, 1);
  return [=, this, tiles = later_tiles(field)] {
    const std::vector<std::vector<double>> waves = tiles();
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

void FluxTube::declare_mode_structure(Archive& file) {
  std::vector<Coordinate> axes{
      {"ky", {config_.ky.begin() + config_.first_shown_row, config_.ky.end()}},
      {"kx", {}},
      coordinates_of(config_.space_axes).front()};
  for (int wave = 0; wave < grid_.plane.row_waves(); ++wave)
    axes[1].nodes.push_back(config_.kx_of(wave));
  const bool is_root = runtime_.world().is_root();
  const auto tiles = is_root ? later_tiles(field_) : nullptr;
  for (int part = 0; part < 2 * grid_.potentials; ++part) {
    const auto values = [=, this] {
      const std::vector<std::vector<double>> waves = tiles();
      std::vector<double> parts;
      for (int y = config_.first_shown_row; y < grid_.plane.rows(); ++y) {
        for (const std::complex<double>& value :
             mode_structure(grid_, field_shape_.of(waves), y, part / 2))
          parts.push_back(part % 2 == 0 ? value.real() : value.imag());
      }
      return parts;
    };
    file.put({fmt::format("mode_{}_{}", part < 2 ? "phi" : "apar", part % 2 == 0 ? "real" : "imag"),
              "the waves of each ky, over their phi where that is largest",
              {},
              axes},
             is_root ? LaterValues(values) : LaterValues());
  }
}

void FluxTube::declare_file(FileKind kind, Archive& file) {
  if (kind == FileKind::checkpoint) return declare_checkpoint(file);
  if (kind == FileKind::moments && config_.follows_modes()) return declare_mode_structure(file);
  file.put(space_layout("phi", "electric potential"), in_real_space(field_, 0));
  if (grid_.potentials > 1)
    file.put(space_layout("apar", "parallel vector potential"), in_real_space(field_, 1));
  if (kind == FileKind::snapshot) return;
  for (int species = 0; species < grid_.species; ++species) {
    const auto put = [&](const char* name, const char* description, TubeMoment moment,
                         double scale) {
      file.put(space_layout(config_.species_grids[species].name + name, description),
               in_real_space(moments_.sum(), species * tube_moments + moment, scale));
    };
    put("/density", "integral of J0 g", tube_density, 1);
    put("/velocity_z", "integral of v J0 g", tube_flow, 1);
    put("/temperature", "integral of (v^2/3 + 2 mu B/3 - 1) J0 g", tube_heat, 2.0 / 3);
  }
}

}  // namespace vlasta::inline models::flux_tube
