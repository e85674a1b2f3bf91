#include "solver/config/fronts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/input_error.hpp"

namespace vlasta {

std::vector<Axis> sample_position(std::span<const Axis> axes, int sample) {
  constexpr std::array primes{2, 3, 5, 7, 11, 13};
  std::vector<Axis> position;
  for (const Axis& axis : axes) {
    const double share = std::fmod(0.5 + sample * std::sqrt(primes.at(position.size())), 1);
    const double node = axis.node(static_cast<int>(share * axis.points));
    position.push_back({.name = axis.name, .points = 1, .min = node, .max = node});
  }
  return position;
}

std::vector<Axis> sample_line(std::span<const Axis> axes, const Axis& line, int sample) {
  std::vector<Axis> position = sample_position(axes, sample);
  std::erase_if(position, [&](const Axis& axis) { return axis.name == line.name; });
  position.insert(position.begin(), line);
  return position;
}

bool starts_beside_vacuum(const Config& config, const SpeciesConfig& species) {
  const std::optional<Expression>& f = species.density ? species.density : species.distribution;
  const std::vector<Axis> axes = species.density ? config.space_axes : phase_axes(config, species);
  double largest = 0;
  double highest_front = 0;
  for (std::size_t along = 0; f && along < config.space_axes.size(); ++along) {
    const Axis& axis = axes[along];
    const int lines = axes.size() == 1 ? 1 : std::clamp((1 << 16) / axis.points, 1, 64);
    std::vector<double> line(axis.points);
    for (int sample = 0; sample < lines; ++sample) {
      try {
        f->sample(sample_line(axes, axis, sample), 0, line);
      } catch (const InputError&) {
        return false;  // Filling f names the first node at fault.
      }
      for (int node = axis.boundary == Boundary::periodic ? 0 : 1; node < axis.points; ++node) {
        const auto [low, high] =
            std::minmax(line[node], line[node == 0 ? axis.points - 1 : node - 1]);
        largest = std::max(largest, high);
        if (std::abs(low) < high / 20) highest_front = std::max(highest_front, high);
      }
    }
  }
  return highest_front > largest / 4;
}

}  // namespace vlasta
