#include "solver/operators/polar_field.hpp"

#include "codelets/polar_field/codelets.hpp"
#include "solver/array/parts.hpp"

namespace vlasta::inline operators {
namespace {

/// A CPU transforms about so many nodes at a time, which stay in its second cache.
constexpr int nodes_in_cache = 1 << 15;

PolarFieldKernel kernel_for(const RunPlan& plan, PolarProblem problem, const Partition& z_blocks,
                            int wave_blocks, int ring_parts) {
  const auto plane = static_cast<int>(problem.grid.plane());
  std::vector<Range> layers;
  for (int block = 0; block < z_blocks.blocks(); ++block)
    layers.push_back({z_blocks.block(block).begin / plane, z_blocks.block(block).end / plane});
  if (plan.gpu_workers > 0) return {std::move(problem), layers, wave_blocks};
  return {std::move(problem), layers, wave_blocks,
          round_up(divide_up(plane, nodes_in_cache), ring_parts)};
}

}  // namespace

PolarField::PolarField(const Context& context, PolarProblem problem,
                       const std::vector<Axis>& space_axes, const Partition& z_blocks,
                       int wave_blocks, int ring_parts, std::optional<bool> adds_charge)
    : context_(context),
      kernel_(kernel_for(context.plan, std::move(problem), z_blocks, wave_blocks, ring_parts)),
      ring_parts_(std::min(ring_parts, static_cast<int>(kernel_.rings().size()))),
      tables_(&buffers_.emplace_back(kernel_.tables())),
      adds_charge_(adds_charge.value_or(true)),
      flow_(context, "field z block",
            Tiling::of_field(space_axes, z_blocks, flow_parts, 0,
                             static_cast<int>(kernel_.problem().mu_levels.size()))) {
  const int layers = kernel_.problem().layers;
  for (int block = 0; block < z_blocks.blocks(); ++block) {
    charges_.emplace_back(context, "charge", Tiling::of_values(kernel_.spectrum_size(block)),
                          adds_charge ? context.plan.column_grid() : RankGrid{},
                          adds_charge_ ? 1 : 0);
  }
  for (int block = 0; const Range waves : kernel_.waves()) {
    waves_.push_back(&buffers_.emplace_back(kernel_.waves_size(block++)));
    sums_.push_back(&buffers_.emplace_back(2UL * wave_sums * layers * waves.size()));
  }
  if (const PolarGrid& grid = kernel_.problem().grid; kernel_.problem().curvature > 0) {
    sums_.push_back(&buffers_.emplace_back(grid.radii));
    earlier_charge_.emplace(std::size_t{1} * layers * grid.radii * spectrum_columns(grid));
  }
  context.runtime.reserve_scratch(kernel_.scratch_size(), kernel_.scratch_size());
  context.runtime.on_each_gpu([&](Cuda& device) { kernel_.plan(device); });
}

std::span<const Range> PolarField::rings_of(int part) const {
  const Range own = even_part(static_cast<int>(kernel_.rings().size()), ring_parts_, part);
  return std::span(kernel_.rings()).subspan(own.begin, own.size());
}

std::vector<Range> PolarField::ring_parts() const {
  std::vector<Range> parts(ring_parts_);
  for (int part = 0; part < ring_parts_; ++part)
    parts[part] = {rings_of(part).front().begin, rings_of(part).back().end};
  return parts;
}

void PolarField::solve(const DistributedArray& densities, Wanted wanted) {
  const int z_blocks = static_cast<int>(charges_.size());
  const int rows_each = densities.tiling().fast.blocks() / z_blocks;
  for (int block = 0; block < z_blocks; ++block) {
    Buffers tiles;
    for (int row = block * rows_each; row < (block + 1) * rows_each; ++row)
      std::ranges::copy(densities.row(row).tiles, std::back_inserter(tiles));
    Buffer& own = charges_[block].term(0);
    in_parts(
        context_, adds_charge_ ? ring_parts_ : 0, own, [&](const PartWriter& writer, int part) {
          writer.submit(flow_.row_options(block), TransformCharge{{kernel_, block, rings_of(part)}},
                        tiles, *tables_, own);
        });
    charges_[block].reduce();
  }
  solve_from_charges(wanted);
}

void PolarField::extrapolate(double share, double dt) {
  std::size_t first = 0;
  for (const Reduction& charge : charges_) {
    Buffer& spectrum = *charge.sum().tile();
    context_.runtime.submit(context_.small_task("charge"),
                            ExtrapolateField{share, first, spectrum.size()}, spectrum,
                            *earlier_charge_);
    first += spectrum.size();
  }
  solve_from_charges({.parallel_field = true}, dt);
}

void PolarField::keep(Archive& checkpoint) {
  if (!earlier_charge_) return;
  checkpoint.keep(list_layout("earlier_charge", "the charge's spectrum in theta, a substep ago",
                              "charge_entry", earlier_charge_->size()),
                  *earlier_charge_);
}

void PolarField::solve_from_charges(Wanted wanted, double dt) {
  Buffers spectra;
  for (const Reduction& charge : charges_) spectra.push_back(charge.sum().tile());
  for (int block = 0; block < std::ssize(waves_); ++block) {
    Buffers sums(wanted.sums ? 1 : 0, sums_[block]);
    if (wanted.sums && block == 0 && sums_.size() > waves_.size()) sums.push_back(sums_.back());
    context_.runtime.submit(context_.small_task("field waves", 2, block),
                            SolveWaves{kernel_, block, wanted.parallel_field, dt}, spectra,
                            *tables_, *waves_[block], sums);
  }
  for (int level = 0; level < flow_.own_columns().end; ++level) {
    for (int block = 0; block < std::ssize(charges_); ++block) {
      Buffer& flow = *flow_.tile(block, level);
      in_parts(context_, ring_parts_, flow, [&](const PartWriter& writer, int part) {
        writer.submit(flow_.row_options(block),
                      TransformFlow{{kernel_, block, rings_of(part)}, level, wanted.parallel_field},
                      waves_, *tables_, flow);
      });
    }
  }
}

LaterValues PolarField::potential() {
  const Tiling& tiling = flow_.tiling();
  if (!potential_)
    potential_.emplace(context_, "field z block",
                       Tiling::of_field(tiling.fast_axes, tiling.fast, 1));
  const DistributedArray& phi = *potential_;
  for (int block = 0; block < tiling.fast.blocks(); ++block)
    context_.runtime.submit(phi.row_options(block), TransformPotential{kernel_, block}, waves_,
                            *tables_, *phi.tile(block));
  return phi.later();
}

}  // namespace vlasta::inline operators
