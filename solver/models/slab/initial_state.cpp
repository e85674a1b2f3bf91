#include "solver/models/slab/initial_state.hpp"

#include <algorithm>

#include "codelets/slab/real_space.hpp"
#include "solver/array/host_fill.hpp"

namespace vlasta::inline models::slab {
namespace {

/// Writes g / F at the points of one plane.
using PlaneSource = std::function<void(int z, int v, int mu, std::span<double> values)>;

/// Samples the waves of consecutive planes of the state.
RowSampler waves_of(const SlabConfig& config, PlaneSource source) {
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

RowSampler perturbation_waves(const SlabConfig& config) {
  const SpeciesGrid& ions = config.species_grids[0];
  const Expression& perturbation = config.perturbation;
  return waves_of(config,
                  [&perturbation, grid = slab_grid(config), axes = phase_axes(config, ions)](
                      int z, int v, int mu, std::span<double> values) {
                    const std::int64_t plane = (mu * grid.v_points + v) * grid.z_points + z;
                    perturbation.sample(axes, plane * std::ssize(values), values);
                  });
}

}  // namespace

std::vector<double> initial_spectrum(const SlabConfig& config, const SlabTables& tables) {
  constexpr std::int64_t prime_stride = 1'000'003;
  const SlabGrid& grid = tables.grid();
  const bool is_repeated = config.is_same_at_all_velocities;
  const int planes = is_repeated ? grid.z_points : grid.groups() * grid.v_points;
  const int samples = std::min(planes, std::clamp((1 << 19) / grid.plane.size(), 8, 4096));
  const RowSampler sample = perturbation_waves(config);
  std::vector<double> waves(grid.plane.size());
  std::vector<double> spectrum(grid.plane.waves());
  for (int index = 0; index < samples; ++index) {
    const int chosen = static_cast<int>(index * prime_stride % planes);
    const int plane = is_repeated ? grid.first_plane(chosen, 0) : chosen;
    sample(plane, waves);
    const VelocityNode& node =
        grid.node(tables.values().data(), plane % grid.v_points, plane / grid.first_plane(0, 1));
    for (int at = 0; at < grid.plane.size(); ++at)
      spectrum[at / 2] += (is_repeated ? 1 : node.share) * waves[at] * waves[at];
  }
  return spectrum;
}

void fill_from_perturbation(const SlabConfig& config, std::span<const TileRow> rows, int threads) {
  const RowSampler sample = perturbation_waves(config);
  fill_on_host(rows,
               config.is_same_at_all_velocities ? repeated(slab_grid(config), sample) : sample,
               threads);
}

void fill_from_points(const SlabConfig& config, const SlabTables& tables,
                      std::span<const TileRow> rows, ArrayReader& source,
                      const ArrayLayout& layout) {
  // Further out, g / F might overflow, and g adds nothing to any integral.
  constexpr double least_maxwellian = 1e-200;
  const SlabGrid& grid = tables.grid();
  const auto read = [&](int z, int v, int mu, std::span<double> values) {
    const int row = mu * grid.v_points + v;
    const int points = static_cast<int>(values.size());
    source.read(layout, {{row, row + 1}, {z * points, (z + 1) * points}, values.data(), points});
    const double maxwellian = grid.node(tables.values().data(), v, mu).maxwellian;
    for (double& value : values) value = maxwellian > least_maxwellian ? value / maxwellian : 0;
  };
  fill_on_host(rows, waves_of(config, read), 1);
}

}  // namespace vlasta::inline models::slab
