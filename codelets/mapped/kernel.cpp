#include <algorithm>
#include <cmath>

#include "codelets/mapped/kernel.hpp"

namespace vlasta::inline codelets {

MappedKernel::MappedKernel(const DiscMap& map, SpectralBounds bounds)
    : layout_(map.grid()), bounds_(bounds) {
  const PolarGrid& grid = layout_.grid;
  at_.end = round_up<std::size_t>(layout_.matrix_size(), 8);
  const auto next = [&](std::size_t size) {
    return std::exchange(at_.end, at_.end + round_up<std::size_t>(size, 8));
  };
  at_.factors = next(CircleFactors{layout_}.size());
  at_.load_weights = next(std::size_t{DiscSplines::window} * map.rings());
  at_.wave_weights = next(layout_.columns);
  at_.bases = next(6UL * grid.radii);
  at_.areas = next(grid.radii);
  at_.stretches = next(grid.plane());
  const FftLayout rings{layout_.pitch};
  const FftLayout waves{layout_.wave_pitch / 2};
  for (const int count : {1, grid.radii, layout_.rings}) {
    to_waves_.try_emplace(count,
                          FftShape{FftKind::real_forward, {grid.angles}, count, rings, waves});
    if (count != grid.radii)
      to_rings_.try_emplace(count,
                            FftShape{FftKind::real_backward, {grid.angles}, count, waves, rings});
  }
}

void MappedKernel::plan(Cuda& device) {
  if constexpr (built_with_cuda) {
    for (auto* by_size : {&to_waves_, &to_rings_}) {
      for (auto& [count, batch] : *by_size) {
        if (count > 1) batch.plan(device);
      }
    }
  }
}

void MappedKernel::tabulate(const MappedProblem& problem, double* tables) const {
  const PolarGrid& grid = layout_.grid;
  const DiscMap& map = problem.map;
  assemble(problem, layout_, tables);
  CircleFactors{layout_}.factorise(map, tables, tables + at_.factors);
  std::ranges::copy(map.load_weights(), tables + at_.load_weights);
  for (int column = 0; column < spectrum_columns(grid); ++column) {
    const double phase = (column >> 1) * grid.angle_step();
    // The overlaps of two B-splines make a B-spline of degree 7.
    const double overlap =
        (2416 + 2382 * std::cos(phase) + 240 * std::cos(2 * phase) + 2 * std::cos(3 * phase)) /
        5040;
    tables[at_.wave_weights + column] =
        2 * std::numbers::pi * overlap / ((2 + std::cos(phase)) / 3);
  }
  for (int ring = 0; ring < grid.radii; ++ring) {
    const CubicBasis basis = map.radial(ring);
    std::copy_n(&basis.values[ring - basis.first], 3, tables + at_.bases + 6L * ring);
    std::copy_n(&basis.slopes[ring - basis.first], 3, tables + at_.bases + 6L * ring + 3);
  }
  std::ranges::copy(map.areas(), tables + at_.areas);
  std::ranges::copy(map.stretches(), tables + at_.stretches);
}

std::vector<ChebyshevStep> MappedKernel::steps_for(double reduction) const {
  const double centre = (bounds_.high + bounds_.low) / 2;
  const double radius = bounds_.high - centre;
  std::vector<ChebyshevStep> steps{{0, 1 / centre}};
  // `ratio` is that of the bounds on the error after and before a step.
  double ratio = radius / centre;
  double left = ratio;
  while (left > reduction) {
    const double scale = 1 / (2 * centre - radius * ratio);
    steps.push_back({radius * scale * ratio, 2 * scale});
    ratio = radius * scale;
    left *= ratio;
  }
  return steps;
}

double MappedKernel::full_reduction() const {
  return std::clamp(std::pow(layout_.grid.radii - 1, -4.0) / 4, 1e-14, 1e-9);
}

}  // namespace vlasta::inline codelets
