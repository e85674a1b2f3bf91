#include "solver/config/seeded_waves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "codelets/fft/batch.hpp"
#include "runtime/buffer.hpp"
#include "runtime/range.hpp"
#include "solver/base/input_error.hpp"

namespace vlasta::inline config {
namespace {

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
    const int along_first = index % waves;
    const int along_second = index / waves - (2 * (index / waves) > layers ? layers : 0);
    if (along_first > 0 || along_second >= 0)
      power[{along_first, along_second}] = squares[2UL * index] + squares[2UL * index + 1];
  }
  return power;
}

}  // namespace

Axis with_nodes(Axis axis, const std::vector<int>& indices) {
  std::vector<double> nodes(indices.size());
  std::ranges::transform(indices, nodes.begin(), [&](int index) { return axis.node(index); });
  axis.points = static_cast<int>(nodes.size());
  axis.nodes = std::move(nodes);
  return axis;
}

std::vector<SeededWave> seeded_waves(const Expression& initial, const std::vector<Axis>& axes) {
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
  for (const SeededWave& wave : seeded_waves(expression, sampled)) {
    if (wave.is_strong()) most = std::max(most, wave.along_first);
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

}  // namespace vlasta::inline config
