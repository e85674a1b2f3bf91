#include "solver/operators/collisions.hpp"
#include "codelets/collision/split_bgk.hpp"

namespace vlasta::inline operators {
namespace {

/// Completes `collision`, and returns its tables.
std::vector<double> describe(std::span<const Axis> axes, CollisionOperator kind,
                             Collision& collision) {
  std::vector<double> tables;
  collision.kind = kind;
  for (const Axis& axis : axes) {
    std::vector<double> weights(axis.points);
    for (int node = 0; node < axis.points; ++node) weights[node] = axis.weight(node);
    collision.axes[collision.dimensions] =
        tabulate_axis(coordinate_arrays({&axis, 1}), weights, collision.points(), tables);
    ++collision.dimensions;
  }
  return tables;
}

}  // namespace

Collisions::Collisions(const Distribution& f, CollisionOperator kind,
                       const TimeTable::Function& frequency)
    : f_(f),
      runtime_(f.context().runtime),
      tables_(describe(f.velocity_axes(), kind, collision_)),
      frequency_(f.tiling().fast.points() + lane_block,
                 {[fill = frequency.fill](double time, std::span<double> values) {
                    fill(time, values.first(values.size() - lane_block));
                  },
                  frequency.varies}) {
  std::size_t cuda_scratch = 0;
  if constexpr (built_with_cuda) {
    cuda_scratch = cuda_collision_scratch(collision_, f.tiling().fast.widest());
    runtime_.on_each_gpu(
        [&](Cuda& device) { load_collision_kernels(device, f.tiling().precision); });
  }
  runtime_.reserve_scratch(cpu_collision_scratch(collision_), cuda_scratch);
  if (!f.context().plan.uses_halos || f.tiling().slow.owners().size() == 1) return;
  moments_.emplace(f, fluid_weights(f.velocity_axes()));
  const std::size_t table = RelaxBox::scratch_size(collision_, f.tiling().fast.widest());
  runtime_.reserve_scratch(table, table);
}

void Collisions::submit(const TileRow& row, double time, double dt) {
  collision_.dt = dt;
  if (moments_) {
    const RelaxBox relaxing{collision_, row.shape, f_.tiling().box_of(f_.context().rank()),
                            row.first_column, cell_volume(f_.velocity_axes())};
    return runtime_.submit(row.options, relaxing, row.tiles, tables_, frequency_.at(time),
                           moments_->sum_of(row));
  }
  runtime_.submit(row.options, Collide{collision_, row.shape, row.first_column}, row.tiles, tables_,
                  frequency_.at(time));
}

}  // namespace vlasta::inline operators
