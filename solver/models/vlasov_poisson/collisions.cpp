#include "solver/models/vlasov_poisson/collisions.hpp"

#include "solver/config/timed.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

/// Completes `collision`, and returns its tables.
std::vector<double> describe(const SpeciesConfig& species, Collision& collision) {
  std::vector<double> tables;
  collision.kind = species.collisions->kind;
  for (const Axis& axis : species.velocity_axes) {
    std::vector<double> weights(axis.points);
    for (int node = 0; node < axis.points; ++node) weights[node] = axis.weight(node);
    collision.axes[collision.dimensions] =
        tabulate_axis(coordinate_arrays({&axis, 1}), weights, collision.points(), tables);
    ++collision.dimensions;
  }
  return tables;
}

std::size_t cuda_scratch(const Collision& collision, const Tiling& tiling) {
  if constexpr (built_with_cuda) return cuda_collision_scratch(collision, tiling.fast.widest());
  return 0;
}

}  // namespace

Collisions::Collisions(Runtime& runtime, const Config& config, Distribution& f)
    : runtime_(runtime),
      f_(f),
      keeps_positive_(config.scheme.keeps_positive),
      tables_(describe(f.species(), collision_)),
      frequency_(points_of(config.space_axes) + lane_block,
                 depends_on_time(f.species().collisions->frequency),
                 [&config, &f](double time, std::span<double> values) {
                   sample_at(f.species().collisions->frequency, Sign::not_negative,
                             config.space_axes, time, values.first(values.size() - lane_block));
                 }) {
  runtime.reserve_scratch(cpu_collision_scratch(collision_), cuda_scratch(collision_, f.tiling()));
  if constexpr (built_with_cuda) {
    runtime.on_each_gpu(
        [&](Cuda& device) { load_collision_kernels(device, f.tiling().precision); });
  }
}

void Collisions::submit(const StateStrip& row, double time, double dt) {
  collision_.dt = dt;
  runtime_.submit(row.options, Collide{collision_, row.shape, row.first_column}, row.tiles, tables_,
                  frequency_.at(time));
  if (keeps_positive_) f_.clip(row);
}

void Collisions::count(Ledger& ledger, const Config& config, const SpeciesConfig& species,
                       const Tiling& tiling, int rows) {
  Collision collision;
  const std::size_t tables = describe(species, collision).size();
  ledger.reserve_scratch(cpu_collision_scratch(collision), cuda_scratch(collision, tiling));
  Costs& costs = ledger.costs();
  costs.small_bytes += value_bytes * static_cast<double>(tables + Profile::times_in_flight *
                                                                      points_of(config.space_axes));
  const int clips = config.scheme.keeps_positive ? 1 : 0;
  costs.memory_traffic_bytes +=
      (2 + clips) * bytes_of(tiling.precision) * ledger.own_points(tiling);
  costs.tasks += (1 + clips) * rows;
}

}  // namespace vlasta
