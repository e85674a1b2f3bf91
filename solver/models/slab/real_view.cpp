#include "solver/models/slab/real_view.hpp"

#include <algorithm>
#include <set>

#include "codelets/slab/codelets.hpp"

namespace vlasta {
namespace {

Range groups_of(const SlabGrid& grid, const SlabShare& share, Range batches) {
  const Range planes = share.tiling.slow.points_of(batches);
  return {planes.begin / grid.v_points, planes.end / grid.v_points};
}

double plane_points(const Config& config) {
  return 1.0 * config.space_axes[0].points * config.space_axes[1].points;
}

/// A small part of a large g, and all of a small one.
int z_at_once(const Config& config, const SlabGrid& grid) {
  constexpr double values = 1 << 22;
  const double that_fit = values / (plane_points(config) * grid.v_points * grid.mu_points);
  return static_cast<int>(std::clamp<double>(that_fit, 1, grid.z_points));
}

int most_mus(const SlabGrid& grid, const SlabShare& share) {
  return divide_up(groups_of(grid, share, share.batches).size(), grid.z_points);
}

/// Within a slab, no rank's μ change.
std::vector<Range> cut_z(const SlabGrid& grid, const SlabShare& share, int at_once) {
  std::set<int> edges{grid.z_points};
  for (int z = at_once; z < grid.z_points; z += at_once) edges.insert(z);
  for (int rank = 0; rank < share.plan.ranks; ++rank)
    edges.insert(groups_of(grid, share, share.tiling.slow.blocks_of(rank)).begin % grid.z_points);
  std::vector<Range> slabs;
  for (int first = 0; const int edge : edges) {
    if (edge > 0) slabs.push_back({std::exchange(first, edge), edge});
  }
  return slabs;
}

}  // namespace

RealView::RealView(Runtime& runtime, const Config& config, const SlabGrid& grid,
                   const SlabShare& share, Buffer& tables)
    : runtime_(runtime),
      grid_(grid),
      share_(share),
      tables_(tables),
      on_cpu_(grid.plane, config.space_axes[0].points, config.space_axes[1].points, 1),
      on_gpu_(grid.plane, config.space_axes[0].points, config.space_axes[1].points, grid.v_points),
      column_shape_(share.column_shape(share.tiling.slow.widest())),
      slabs_(cut_z(grid, share, z_at_once(config, grid))),
      stride_(padded_stride(static_cast<int>(on_cpu_.points()) * z_at_once(config, grid))) {
  runtime.reserve_scratch(on_cpu_.scratch_size(), on_gpu_.scratch_size());
  runtime.on_each_gpu([&](Cuda& device) { on_gpu_.plan(device); });
  for (int tile = 0; tile < most_mus(grid, share); ++tile)
    tiles_.emplace_back(static_cast<std::size_t>(stride_ * grid.v_points));
}

double RealView::size(const Config& config, const SlabGrid& grid, const SlabShare& share) {
  return plane_points(config) * z_at_once(config, grid) * grid.v_points * most_mus(grid, share);
}

void RealView::visit(WaveArrays& arrays, std::int64_t step, const StateVisitor& visitor) {
  const int points = static_cast<int>(on_cpu_.points());
  std::vector<Buffers> columns;
  for (const Range z : slabs_) {
    if (!visitor.wants({z.begin * points, z.end * points})) continue;
    if (slabs_.size() > 1 || shown_step_ != step) {
      if (columns.empty()) columns = arrays.fetch_columns(0);
      shown_ = transform(z, columns);
      shown_step_ = step;
    }
    if (!shown_.tiles.empty()) visitor.use(shown_);
  }
}

Range RealView::mus_at(int z) const {
  const Range own = groups_of(grid_, share_, share_.batches);
  return {divide_up(own.begin - z, grid_.z_points), divide_up(own.end - z, grid_.z_points)};
}

StateStrip RealView::transform(Range z, const std::vector<Buffers>& columns) {
  const int points = static_cast<int>(on_cpu_.points());
  const Range mus = mus_at(z.begin);
  StateStrip strip{mus.begin * grid_.v_points,
                   z.begin * points,
                   {{0}, z.size() * points, stride_, 1},
                   {},
                   share_.batch_options(share_.batches.begin)};
  for (int mu = mus.begin; mu < mus.end; ++mu) {
    Buffer& tile = tiles_[mu - mus.begin];
    const Range wanted{mu * grid_.z_points + z.begin, mu * grid_.z_points + z.end};
    for (int batch = share_.batches.begin; batch < share_.batches.end; ++batch) {
      const Range held = groups_of(grid_, share_, {batch, batch + 1});
      const Range both = held.overlap(wanted);
      if (both.empty()) continue;
      const ShowInRealSpace codelet{on_cpu_,
                                    on_gpu_,
                                    grid_,
                                    column_shape_,
                                    {both.begin - held.begin, both.end - held.begin},
                                    mu,
                                    std::int64_t{both.begin - wanted.begin} * points,
                                    stride_};
      runtime_.submit(share_.batch_options(batch), codelet, tables_, columns[batch], tile);
    }
    strip.tiles.push_back(&tile);
    strip.shape.first_point.push_back(strip.shape.points() + grid_.v_points);
  }
  return strip;
}

}  // namespace vlasta
