#include <utility>

#include "codelets/common/scratch.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/polar_field/kernel.hpp"

namespace vlasta::inline codelets {

PolarFieldKernel::PolarFieldKernel(PolarProblem problem, std::vector<Range> z_blocks,
                                   int wave_blocks)
    : problem_(std::move(problem)), z_blocks_(std::move(z_blocks)) {
  tabulate();
  const PolarGrid& grid = problem_.grid;
  const int waves = spectrum_columns(grid) / 2;
  for (int z_block = 0; z_block < std::ssize(z_blocks_); ++z_block) {
    const int layers = z_blocks_[z_block].size();
    if (in_theta_.contains(layers)) continue;
    const FftLayout values{1, static_cast<int>(order_of(z_block).pitch)};
    const int lines = layers * grid.radii;
    const FftLayout spectra{waves};
    in_theta_.emplace(
        layers,
        Transforms{FftBatch({FftKind::real_forward, {grid.angles}, lines, values, spectra}),
                   FftBatch({FftKind::real_backward, {grid.angles}, lines, spectra, values})});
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

std::size_t PolarFieldKernel::scratch_size(const PolarGrid& grid, int layers, int thickest_z_block,
                                           int wave_blocks) {
  const std::size_t values = grid.angles * padded_stride(thickest_z_block * grid.radii);
  const std::size_t spectrum =
      std::size_t{1} * thickest_z_block * grid.radii * spectrum_columns(grid);
  const int waves = divide_up(spectrum_columns(grid) / 2, wave_blocks);
  return std::max<std::size_t>(3 * values + 2 * spectrum,
                               layers * padded_stride(2 * waves * grid.radii)) +
         5 * Scratch::slack;
}

void PolarFieldKernel::plan(Cuda& device) {
  if constexpr (built_with_cuda) {
    for (auto* by_size : {&in_theta_, &in_z_}) {
      for (auto& [size, transforms] : *by_size) {
        transforms.forward.plan(device);
        transforms.backward.plan(device);
      }
    }
  }
}

std::size_t PolarFieldKernel::spectrum_size(int z_block) const {
  return std::size_t{1} * z_blocks_[z_block].size() * problem_.grid.radii *
         spectrum_columns(problem_.grid);
}

ByAngle PolarFieldKernel::order_of(int z_block) const {
  const int layers = z_blocks_[z_block].size();
  return {problem_.grid, layers, padded_stride(layers * problem_.grid.radii)};
}

std::int64_t PolarFieldKernel::layer_step(int block) const {
  return padded_stride(2 * waves_[block].size() * problem_.grid.radii);
}

}  // namespace vlasta::inline codelets
