#include "solver/operators/polar_field.hpp"

#include "codelets/polar_field/codelets.hpp"

namespace vlasta::inline operators {
namespace {

PolarFieldKernel kernel_for(PolarProblem problem, const Partition& z_blocks, int wave_blocks) {
  const auto plane = static_cast<int>(problem.grid.plane());
  std::vector<Range> layers;
  for (int block = 0; block < z_blocks.blocks(); ++block)
    layers.push_back({z_blocks.block(block).begin / plane, z_blocks.block(block).end / plane});
  return {std::move(problem), layers, wave_blocks};
}

}  // namespace

PolarField::PolarField(const Context& context, PolarProblem problem,
                       const std::vector<Axis>& space_axes, const Partition& z_blocks,
                       int wave_blocks)
    : context_(context),
      kernel_(kernel_for(std::move(problem), z_blocks, wave_blocks)),
      tables_(&buffers_.emplace_back(kernel_.tables())),
      flow_(context, "field z block",
            Tiling::of_field(space_axes, z_blocks, flow_parts, 0,
                             static_cast<int>(kernel_.problem().mu_levels.size()))) {
  const PolarGrid& grid = kernel_.problem().grid;
  const int layers = kernel_.problem().layers;
  for (int block = 0; block < z_blocks.blocks(); ++block)
    spectra_.push_back(&buffers_.emplace_back(kernel_.spectrum_size(block)));
  for (int block = 0; const Range waves : kernel_.waves()) {
    waves_.push_back(&buffers_.emplace_back(kernel_.waves_size(block++)));
    sums_.push_back(&buffers_.emplace_back(2UL * wave_sums * layers * waves.size()));
  }
  const std::size_t scratch = PolarFieldKernel::scratch_size(
      grid, layers, static_cast<int>(z_blocks.widest() / grid.plane()), wave_blocks);
  context.runtime.reserve_scratch(scratch, scratch);
  context.runtime.on_each_gpu([&](Cuda& device) { kernel_.plan(device); });
}

void PolarField::solve(const DistributedArray& moments, Wanted wanted) {
  Runtime& runtime = context_.runtime;
  const int z_blocks = static_cast<int>(spectra_.size());
  for (int block = 0; block < z_blocks; ++block) {
    runtime.submit(flow_.row_options(block), TransformCharge{kernel_, block},
                   moments.row(block).tiles, *tables_, *spectra_[block]);
  }
  for (int block = 0; block < std::ssize(waves_); ++block) {
    runtime.submit(context_.small_task("field waves", 2, block),
                   SolveWaves{kernel_, block, wanted.parallel_field}, spectra_, *tables_,
                   *waves_[block], Buffers(wanted.sums ? 1 : 0, sums_[block]));
  }
  for (int level = 0; level < flow_.own_columns().end; ++level) {
    for (int block = 0; block < z_blocks; ++block) {
      runtime.submit(flow_.row_options(block),
                     TransformFlow{kernel_, block, level, wanted.parallel_field}, waves_, *tables_,
                     *flow_.tile(block, level));
    }
  }
}

std::vector<double> PolarField::potential() {
  const Tiling& tiling = flow_.tiling();
  const DistributedArray phi(context_, "field z block",
                             Tiling::of_field(tiling.fast_axes, tiling.fast, 1));
  for (int block = 0; block < tiling.fast.blocks(); ++block)
    context_.runtime.submit(phi.row_options(block), TransformPotential{kernel_, block}, waves_,
                            *phi.tile(block));
  return phi.values({0, 1});
}

}  // namespace vlasta::inline operators
