#include "solver/models/flux_tube/real_view.hpp"

#include <algorithm>
#include <set>

#include "codelets/flux_tube/codelets.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

Range groups_of(const TubeGrid& grid, const Batches& batches, Range some) {
  const Range planes = batches.tiling().slow.points_of(some);
  return {planes.begin / grid.v_points, planes.end / grid.v_points};
}

double plane_points(const TubeCase& config) {
  return 1.0 * config.space_axes[0].points * config.space_axes[1].points;
}

/// A small part of a large g, and all of a small one.
int shown_z_at_once(const TubeCase& config, const TubeGrid& grid) {
  constexpr double values = 1 << 22;
  const double that_fit = values / (plane_points(config) * grid.v_points * grid.mu_points);
  return static_cast<int>(std::clamp<double>(that_fit, 1, grid.z_points));
}

int most_mus(const TubeGrid& grid, const Batches& batches) {
  return std::min(divide_up(groups_of(grid, batches, batches.own()).size(), grid.z_points),
                  grid.mu_points);
}

/// Within a z block, no rank's μ change.
std::vector<Range> cut_z(const TubeGrid& grid, const Batches& batches, int ranks, int at_once) {
  std::set<int> edges{grid.z_points};
  for (int z = at_once; z < grid.z_points; z += at_once) edges.insert(z);
  for (int rank = 0; rank < ranks; ++rank)
    edges.insert(groups_of(grid, batches, batches.tiling().slow.blocks_of(rank)).begin %
                 grid.z_points);
  std::vector<Range> z_blocks;
  for (int first = 0; const int edge : edges) {
    if (edge > 0) z_blocks.push_back({std::exchange(first, edge), edge});
  }
  return z_blocks;
}

}  // namespace

RealView::RealView(Runtime& runtime, const TubeCase& config, const TubeGrid& grid,
                   const Batches& batches, Buffer& tables)
    : runtime_(runtime),
      grid_(grid),
      batches_(batches),
      tables_(tables),
      on_cpu_(grid.plane, config.space_axes[0].points, config.space_axes[1].points, 1),
      on_gpu_(grid.plane, config.space_axes[0].points, config.space_axes[1].points, grid.v_points),
      column_shape_(batches.tiling().column_shape(batches.tiling().slow.widest())),
      z_blocks_(cut_z(grid, batches, runtime.world().size(), shown_z_at_once(config, grid))),
      stride_(padded_stride(static_cast<int>(on_cpu_.points()) * shown_z_at_once(config, grid),
                            grid.precision)) {
  runtime.reserve_scratch(on_cpu_.scratch_size(), on_gpu_.scratch_size());
  runtime.on_each_gpu([&](Cuda& device) { on_gpu_.plan(device); });
  for (int tile = 0; tile < most_mus(grid, batches); ++tile)
    tiles_.emplace_back(doubles_for(stride_ * grid.v_points, grid.precision));
}

void RealView::visit(const DistributedArray& g, int species, std::int64_t step,
                     const RowVisitor& visitor) {
  const int points = static_cast<int>(on_cpu_.points());
  std::optional<DistributedArray> columns;
  for (const Range z : z_blocks_) {
    if (!visitor.wants({z.begin * points, z.end * points})) continue;
    if (z_blocks_.size() > 1 || shown_at_ != std::pair{species, step}) {
      if (!columns) columns = batches_.fetch(g);
      shown_ = transform(species, z, *columns);
      shown_at_ = {species, step};
    }
    if (!shown_.tiles.empty()) visitor.use(shown_);
  }
}

Range RealView::rings_at(int species, int z) const {
  const Range own = groups_of(grid_, batches_, batches_.own());
  return Range{divide_up(own.begin - z, grid_.z_points), divide_up(own.end - z, grid_.z_points)}
      .overlap({species * grid_.mu_points, (species + 1) * grid_.mu_points});
}

TileRow RealView::transform(int species, Range z, const DistributedArray& columns) {
  const int points = static_cast<int>(on_cpu_.points());
  const Range rings = rings_at(species, z.begin);
  TileRow strip{(rings.begin - species * grid_.mu_points) * grid_.v_points,
                z.begin * points,
                {{0}, z.size() * points, stride_, 1, grid_.precision},
                {},
                columns.column_options(batches_.own().begin)};
  for (int ring = rings.begin; ring < rings.end; ++ring) {
    Buffer& tile = tiles_[ring - rings.begin];
    const Range wanted{ring * grid_.z_points + z.begin, ring * grid_.z_points + z.end};
    for (int batch = batches_.own().begin; batch < batches_.own().end; ++batch) {
      const Range held = groups_of(grid_, batches_, {batch, batch + 1});
      const Range both = held.overlap(wanted);
      if (both.empty()) continue;
      const ShowInRealSpace codelet{on_cpu_,
                                    on_gpu_,
                                    grid_,
                                    column_shape_,
                                    {both.begin - held.begin, both.end - held.begin},
                                    ring,
                                    both.begin % grid_.z_points,
                                    std::int64_t{both.begin - wanted.begin} * points,
                                    stride_};
      runtime_.submit(columns.column_options(batch), codelet, tables_, columns.column(batch), tile);
    }
    strip.tiles.push_back(&tile);
    strip.shape.first_point.push_back(strip.shape.points() + grid_.v_points);
  }
  return strip;
}

}  // namespace vlasta::inline models::flux_tube
