#include "solver/config/samples.hpp"

#include <array>
#include <cmath>

namespace vlasta::inline config {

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

}  // namespace vlasta::inline config
