#include "solver/operators/poisson.hpp"

#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {
namespace {

IrregularBox irregular_box(std::span<const Axis> axes, const std::optional<Poisson::Walls>& walls) {
  const Axis& x = axes[0];
  IrregularBox box{box_of(axes), x.length(), {}, x.weights, {}, {}};
  for (int node = 0; node < x.points; ++node) box.nodes.push_back(x.node(node) - x.min);
  if (!walls) return box;
  box.walls = walls->sides;
  box.background = walls->background;
  return box;
}

}  // namespace

Poisson::Poisson(const Context& context, const std::vector<Axis>& space_axes,
                 const std::vector<std::vector<int>>& modes, const std::optional<Walls>& walls)
    : context_(context), axes_(space_axes) {
  const PeriodicBox box = box_of(axes_);
  if (axes_[0].weights.empty()) {
    tables_.emplace(periodic_.emplace(box, modes).mode_table());
  } else {
    tables_.emplace(irregular_.emplace(irregular_box(axes_, walls), modes).tables());
  }
  const std::size_t scratch =
      irregular_ ? IrregularPoisson::scratch_size(box) : PoissonKernel::scratch_size(box);
  context.runtime.reserve_scratch(scratch, scratch);
  if constexpr (built_with_cuda) {
    context.runtime.on_each_gpu(
        [&](Cuda& device) { irregular_ ? irregular_->plan(device) : periodic_->plan(device); });
  }
}

DistributedArray Poisson::make_field() const {
  const auto points = static_cast<int>(points_of(axes_));
  const int components = static_cast<int>(axes_.size()) + 1;
  const std::size_t size = irregular_ ? irregular_->field_size() : periodic_->field_size();
  return {context_, "field",
          Tiling::of_field(axes_, Partition::whole(points), components,
                           size - 1UL * components * points)};
}

void Poisson::solve(const std::vector<double>& charges, const Buffers& densities,
                    const DistributedArray& field, const Buffers& wall_charges) {
  if (irregular_) {
    context_.runtime.submit(field.row_options(0), SolveIrregularPoisson{*irregular_, charges},
                            densities, wall_charges, *tables_, *field.tile());
  } else {
    context_.runtime.submit(field.row_options(0), SolvePoisson{*periodic_, charges}, densities,
                            *tables_, *field.tile());
  }
}

}  // namespace vlasta::inline operators
