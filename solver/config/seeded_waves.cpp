#include "solver/config/seeded_waves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "codelets/fft/batch.hpp"
#include "runtime/buffer.hpp"
#include "runtime/range.hpp"
#include "solver/input_error.hpp"

namespace vlasta {
namespace {

Axis with_nodes(Axis axis, const std::vector<int>& indices) {
  std::vector<double> nodes(indices.size());
  std::ranges::transform(indices, nodes.begin(), [&](int index) { return axis.node(index); });
  axis.points = static_cast<int>(nodes.size());
  axis.nodes = std::move(nodes);
  return axis;
}

/// Theta and z, refined, and then a few nodes of each other axis.
std::vector<Axis> axes_to_sample(const Config& config) {
  const bool is_kinetic = config.space_axes.size() > 2;
  Axis theta = config.space_axes[1];
  Axis z = is_kinetic ? config.space_axes[2] : Axis{"", 1, 0, 1};
  theta.points = std::min(3 * theta.points, 1024);
  if (is_kinetic) z.points = std::min(3 * z.points, 64);
  const Axis& radius = config.space_axes[0];
  std::vector<int> rings;
  for (int ring = 0; ring < radius.points; ring += divide_up(radius.points, is_kinetic ? 16 : 512))
    rings.push_back(ring);
  std::vector axes{theta, z, with_nodes(radius, rings)};
  // No perturbation of a usual parity vanishes at both speeds.
  for (const Axis& axis : config.species[0].velocity_axes) {
    axes.push_back(with_nodes(axis, axis.name == "v"
                                        ? std::vector{axis.nearest_node(0), axis.nearest_node(1.5)}
                                        : std::vector{0}));
  }
  return axes;
}

/// The squared amplitude of each wave, summed over the other axes.
std::map<std::pair<int, int>, double> power_of(const Expression& initial,
                                               const std::vector<Axis>& axes) {
  const int angles = axes[0].points;
  const int layers = axes[1].points;
  const int waves = angles / 2 + 1;
  const FftBatch transform({FftKind::real_forward, {layers, angles}, 1, {}, {}});
  const HostMemory values(1UL * layers * angles);
  const HostMemory spectrum(2UL * layers * waves);
  std::vector<double> squares(spectrum.values().size());
  Cpu device;
  for (std::int64_t first = 0; first < points_of(axes); first += std::ssize(values.values())) {
    initial.sample(axes, first, values.values());
    transform.run(device, values.values().data(), spectrum.values().data());
    std::ranges::transform(squares, spectrum.values(), squares.begin(),
                           [](double sum, double part) { return sum + part * part; });
  }
  std::map<std::pair<int, int>, double> power;
  for (int index = 0; index < layers * waves; ++index) {
    const int in_theta = index % waves;
    const int in_z = index / waves - (2 * (index / waves) > layers ? layers : 0);
    if (in_theta > 0 || in_z >= 0)
      power[{in_theta, in_z}] = squares[2UL * index] + squares[2UL * index + 1];
  }
  return power;
}

std::vector<SeededWave> waves_of(const Expression& initial, const std::vector<Axis>& axes) {
  std::map<std::pair<int, int>, double> power;
  try {
    power = power_of(initial, axes);
  } catch (const InputError&) {
    // It need be finite only at the nodes, which the model tests as it fills them.
    return {};
  }
  const double rounding = 1e-27 * std::exchange(power[{0, 0}], 0);
  double total = 0;
  double largest = 0;
  for (const auto& [numbers, square] : power) {
    total += square;
    largest = std::max(largest, square);
  }
  std::vector<SeededWave> waves;
  for (const auto& [numbers, square] : power) {
    if (square > std::max(largest / 300, rounding))
      waves.push_back({numbers.first, numbers.second, square / total});
  }
  return waves;
}

}  // namespace

std::vector<SeededWave> seeded_waves(const Config& config, const Expression& initial) {
  return waves_of(initial, axes_to_sample(config));
}

int most_strong_waves(const Expression& expression, std::span<const Axis> axes, std::size_t along) {
  std::vector<Axis> sampled{axes[along], {"", 1, 0, 1}};
  sampled[0].points *= 7;
  sampled[0].boundary = Boundary::periodic;
  for (const Axis& axis : axes) {
    const auto node = [&](double share) { return static_cast<int>(share * axis.points); };
    if (&axis != &axes[along])
      sampled.push_back(with_nodes(axis, {node(0.31), node(0.5), node(0.57)}));
  }
  int most = 0;
  for (const SeededWave& wave : waves_of(expression, sampled)) {
    if (wave.is_strong()) most = std::max(most, wave.in_theta);
  }
  return most;
}

void check_wave_fits(const Config& config, const std::string& what, const Axis& axis, int waves,
                     int points_a_wave) {
  if (points_a_wave * waves < axis.points) return;
  refuse_unsound(
      config, "space_resolution",
      fmt::format("grid.{0}: {1} has {2} waves along {0}, which {3} points cannot "
                  "hold. Give it more than {4}, and best {5}",
                  axis.name, what, waves, axis.points, points_a_wave * waves, 8 * waves));
}

}  // namespace vlasta
