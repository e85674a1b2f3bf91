#include "solver/models/slab/initial_state.hpp"

#include <algorithm>

#include "codelets/slab/real_space.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/host_fill.hpp"

namespace vlasta {
namespace {

/// Writes g / F at the points of one plane.
using PlaneSource = std::function<void(int z, int v, int mu, std::span<double> values)>;

/// Samples the waves of consecutive planes of the state.
RowSampler waves_of(const Config& config, PlaneSource source) {
  const SlabGrid grid = slab_grid(config);
  const RealSpace space(grid.plane, config.space_axes[0].points, config.space_axes[1].points, 1);
  return [grid, space, source = std::move(source)](int plane, std::span<double> waves) {
    const HostMemory scratch(space.scratch_size());
    Cpu device{scratch.values()};
    std::vector<double> values(space.points());
    for (std::size_t at = 0; at < waves.size(); at += grid.plane.size(), ++plane) {
      const int group = plane / grid.v_points;
      source(group % grid.z_points, plane % grid.v_points, group / grid.z_points, values);
      space.to_waves(device, values, &waves[at]);
    }
  };
}

/// For a perturbation that is the same at all velocities, and so is sampled once for each z.
RowSampler repeated(const SlabGrid& grid, const RowSampler& sample) {
  const std::size_t size = grid.plane.size();
  std::vector<double> of_z(size * grid.z_points);
  for (int z = 0; z < grid.z_points; ++z) sample(grid.first_plane(z, 0), {&of_z[z * size], size});
  return [grid, size, of_z = std::move(of_z)](int plane, std::span<double> waves) {
    for (std::size_t at = 0; at < waves.size(); at += size, ++plane)
      std::copy_n(&of_z[plane / grid.v_points % grid.z_points * size], size, &waves[at]);
  };
}

void fill(const WaveArrays& arrays, const RowSampler& sample, int threads) {
  const std::vector<StateStrip> strips = arrays.strips_to_write();
  if (!strips.front().tiles.empty()) fill_on_host(strips, sample, threads);
}

}  // namespace

void fill_from_perturbation(const Config& config, const WaveArrays& arrays, int threads) {
  const SlabGrid grid = slab_grid(config);
  const SpeciesConfig& ions = config.species.front();
  const std::vector<Axis> axes = phase_axes(config, ions);
  const Expression& perturbation = ions.density ? *ions.density : *ions.distribution;
  const RowSampler sample = waves_of(config, [&](int z, int v, int mu, std::span<double> values) {
    const std::int64_t plane = (mu * grid.v_points + v) * grid.z_points + z;
    perturbation.sample(axes, plane * std::ssize(values), values);
  });
  fill(arrays, ions.density ? repeated(grid, sample) : sample, threads);
}

void fill_from_points(const Config& config, const SlabTables& tables, const WaveArrays& arrays,
                      ArrayReader& source) {
  // Further out, g / F might overflow, and g adds nothing to any integral.
  constexpr double least_maxwellian = 1e-200;
  const SlabGrid& grid = tables.grid();
  const ArrayLayout layout = phase_layout(config, config.species.front());
  const auto read = [&](int z, int v, int mu, std::span<double> values) {
    const int row = mu * grid.v_points + v;
    const int points = static_cast<int>(values.size());
    source.read(layout, {{row, row + 1}, {z * points, (z + 1) * points}, values.data(), points});
    const double maxwellian = grid.node(tables.values().data(), v, mu).maxwellian;
    for (double& value : values) value = maxwellian > least_maxwellian ? value / maxwellian : 0;
  };
  fill(arrays, waves_of(config, read), 1);
}

}  // namespace vlasta
