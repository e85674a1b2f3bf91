#include "solver/models/flux_tube/initial_state.hpp"

#include <numbers>

#include <algorithm>
#include <random>

#include "codelets/flux_tube/real_space.hpp"
#include "solver/array/host_fill.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Writes g / F at the points of one plane.
using PlaneSource = std::function<void(int z, int v, int ring, std::span<double> values)>;

/// Samples the waves of consecutive planes of the state.
RowSampler waves_of(const TubeCase& config, PlaneSource source) {
  const TubeGrid grid = config.grid();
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
RowSampler repeated(const TubeGrid& grid, const RowSampler& sample) {
  const std::size_t size = grid.plane.size();
  std::vector<double> of_z(size * grid.z_points);
  for (int z = 0; z < grid.z_points; ++z) sample(grid.first_plane(z, 0), {&of_z[z * size], size});
  return [grid, size, of_z = std::move(of_z)](int plane, std::span<double> waves) {
    for (std::size_t at = 0; at < waves.size(); at += size, ++plane)
      std::copy_n(&of_z[plane / grid.v_points % grid.z_points * size], size, &waves[at]);
  };
}

RowSampler perturbation_waves(const TubeCase& config) {
  const SpeciesGrid& ions = config.species_grids[0];
  const Expression& perturbation = *config.perturbation;
  return waves_of(config, [&perturbation, grid = config.grid(), axes = phase_axes(config, ions)](
                              int z, int v, int ring, std::span<double> values) {
    const std::int64_t plane = (ring % grid.mu_points * grid.v_points + v) * grid.z_points + z;
    perturbation.sample(axes, plane * std::ssize(values), values);
  });
}

/// A density of random phase in each wave with ky ≠ 0. It depends on the seed and the wave's own
/// numbers alone, and so is the same on any ranks, and where two grids share a wave.
RowSampler noise_waves(const TubeCase& config) {
  const TubeGrid grid = config.grid();
  std::vector<double> noise(grid.plane.size());
  for (int wave = grid.plane.row_waves(); wave < grid.plane.waves(); ++wave) {
    const auto seed = static_cast<std::uint64_t>(config.noise.seed);
    std::seed_seq numbers{seed, seed >> 32, static_cast<std::uint64_t>(grid.plane.mode_x(wave)),
                          static_cast<std::uint64_t>(grid.plane.mode_y(wave))};
    std::array<std::uint32_t, 1> drawn{};
    numbers.generate(drawn.begin(), drawn.end());
    const double phase = 2 * std::numbers::pi * 0x1p-32 * drawn[0];
    amplitudes(noise.data())[wave] =
        config.noise.amplitude * Amplitude{std::cos(phase), std::sin(phase)};
  }
  return [grid, noise, theta = config.space_axes[2]](int plane, std::span<double> waves) {
    for (std::size_t at = 0; at < waves.size(); at += noise.size(), ++plane) {
      // Smooth where the line links, and of neither parity.
      const double angle = theta.node(plane / grid.v_points % grid.z_points);
      const double envelope = std::abs(angle) < std::numbers::pi
                                  ? std::pow(std::cos(angle / 2), 2) * (1 + 0.2 * std::sin(angle))
                                  : 0;
      std::ranges::transform(noise, &waves[at], [&](double value) { return envelope * value; });
    }
  };
}

}  // namespace

std::vector<double> initial_spectrum(const TubeCase& config) {
  const TubeTables& tables = config.tables();
  constexpr std::int64_t prime_stride = 1'000'003;
  const TubeGrid& grid = tables.grid;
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
    const double share = tables.v_shares[plane % grid.v_points] *
                         tables.mu_shares[0][plane / grid.first_plane(0, 1)];
    for (int at = 0; at < grid.plane.size(); ++at)
      spectrum[at / 2] += (is_repeated ? 1 : share) * waves[at] * waves[at];
  }
  return spectrum;
}

void fill_from_config(const TubeCase& config, std::span<const TileRow> rows, int threads) {
  if (!config.perturbation) return fill_on_host(rows, noise_waves(config), threads);
  const RowSampler sample = perturbation_waves(config);
  fill_on_host(rows, config.is_same_at_all_velocities ? repeated(config.grid(), sample) : sample,
               threads);
}

void fill_from_points(const TubeCase& config, std::span<const TileRow> rows, ArrayReader& source,
                      std::span<const ArrayLayout> layouts) {
  const TubeTables& tables = config.tables();
  // Further out, g / F might overflow, and g adds nothing to any integral.
  constexpr double least_maxwellian = 1e-200;
  const TubeGrid& grid = tables.grid;
  const auto read = [&](int z, int v, int ring, std::span<double> values) {
    const int row = ring % grid.mu_points * grid.v_points + v;
    const int points = static_cast<int>(values.size());
    source.read(layouts[ring / grid.mu_points],
                {{row, row + 1}, {z * points, (z + 1) * points}, values.data(), points});
    const double maxwellian =
        tables.values[grid.maxwellian_at + grid.table_row(z, ring) * grid.v_points + v];
    for (double& value : values) value = maxwellian > least_maxwellian ? value / maxwellian : 0;
  };
  fill_on_host(rows, waves_of(config, read), 1);
}

}  // namespace vlasta::inline models::flux_tube
