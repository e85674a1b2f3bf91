#include <algorithm>
#include <utility>

#include "codelets/common/scratch.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/polar_field/kernel.hpp"

namespace vlasta::inline codelets {

PolarFieldKernel::PolarFieldKernel(PolarProblem problem, std::vector<Range> z_blocks,
                                   int wave_blocks, std::optional<int> cpu_ring_blocks)
    : problem_(std::move(problem)),
      z_blocks_(std::move(z_blocks)),
      suits_cpus_(cpu_ring_blocks.has_value()) {
  tabulate();
  const PolarGrid& grid = problem_.grid;
  const int waves = spectrum_columns(grid) / 2;
  const bool needs_whole_radii =
      std::ssize(z_blocks_) < problem_.layers ||
      std::ranges::any_of(problem_.mu_levels, [](const auto& level) { return level.mu != 0; });
  // Blocks start on cache lines, if the rows do.
  constexpr int line = 8;
  const int groups = std::max(grid.radii / line, 1);
  const int ring_blocks = needs_whole_radii ? 1 : std::min(cpu_ring_blocks.value_or(1), groups);
  for (int block = 0; block < ring_blocks; ++block) {
    const Range own = even_part(groups, ring_blocks, block);
    rings_.push_back({own.begin * line, own.end == groups ? grid.radii : own.end * line});
  }
  const auto layout_of = [](const ByAngle& order) {
    return FftLayout{static_cast<int>(order.ring_step), static_cast<int>(order.angle_step)};
  };
  for (int z_block = 0; z_block < std::ssize(z_blocks_); ++z_block) {
    for (const Range rings : rings_) {
      const ByAngle charge = order_of_charge(z_block, rings);
      to_waves_.try_emplace(charge.transforms(), FftShape{FftKind::real_forward,
                                                          {grid.angles},
                                                          charge.transforms(),
                                                          layout_of(charge),
                                                          {waves}});
      if (problem_.curvature > 0)
        to_charge_.try_emplace(charge.transforms(), FftShape{FftKind::real_backward,
                                                             {grid.angles},
                                                             charge.transforms(),
                                                             {waves},
                                                             layout_of(charge)});
      const ByAngle pairs = order_of_pairs(z_block, rings);
      to_pairs_.try_emplace(pairs.transforms(),
                            FftShape{FftKind::backward,
                                     {grid.angles},
                                     pairs.transforms(),
                                     suits_cpus_ ? layout_of(pairs) : FftLayout{grid.angles},
                                     layout_of(pairs),
                                     suits_cpus_});
      most_pairs_ = std::max({most_pairs_, charge.size(), pairs.size()});
    }
  }
  for (int block = 0; block < wave_blocks; ++block) {
    const int count = waves_.emplace_back(even_part(waves, wave_blocks, block)).size();
    if (problem_.layers == 1 || in_z_.contains(count)) continue;
    const FftLayout lines{1, static_cast<int>(layer_step(block) / 2)};
    const auto batch = [&](FftKind kind) {
      return FftBatch({kind, {problem_.layers}, grid.radii * count, lines, lines, true});
    };
    in_z_.emplace(count, Transforms{batch(FftKind::forward), batch(FftKind::backward)});
  }
}

std::size_t PolarFieldKernel::scratch_size() const {
  std::size_t size = 4 * most_pairs_;
  for (int block = 0; block < std::ssize(waves_); ++block)
    size = std::max(size, waves_size(block) / 2);
  return size + 2 * Scratch::slack;
}

void PolarFieldKernel::plan(Cuda& device) {
  if constexpr (built_with_cuda) {
    for (auto* by_size : {&to_waves_, &to_charge_, &to_pairs_}) {
      for (auto& [size, batch] : *by_size) batch.plan(device);
    }
    for (auto& [size, transforms] : in_z_) {
      transforms.forward.plan(device);
      transforms.backward.plan(device);
    }
  }
}

std::size_t PolarFieldKernel::spectrum_size(int z_block) const {
  return std::size_t{1} * z_blocks_[z_block].size() * problem_.grid.radii *
         spectrum_columns(problem_.grid);
}

ByAngle PolarFieldKernel::order_of_charge(int z_block, Range rings) const {
  const int layers = z_blocks_[z_block].size();
  return {problem_.grid, layers, rings, padded_stride(layers * rings.size())};
}

ByAngle PolarFieldKernel::order_of_pairs(int z_block, Range rings) const {
  const PolarGrid& grid = problem_.grid;
  const Range reached{first_slope_node(rings.begin, grid.radii),
                      first_slope_node(rings.end - 1, grid.radii) + slope_nodes};
  if (!suits_cpus_) return order_of_charge(z_block, reached);
  // FFTW is twice as fast on contiguous rings. They start an odd number of cache lines apart.
  return {grid, z_blocks_[z_block].size(), reached, 1, (divide_up(grid.angles, 4) | 1) * 4L};
}

std::int64_t PolarFieldKernel::layer_step(int block) const {
  return padded_stride(2 * waves_[block].size() * problem_.grid.radii);
}

}  // namespace vlasta::inline codelets
