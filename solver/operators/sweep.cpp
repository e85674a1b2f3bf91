#include "solver/operators/sweep.hpp"

#include <algorithm>
#include <utility>

#include "codelets/sweep/irregular/wall_drift.hpp"
#include "codelets/transpose/transpose.hpp"

namespace vlasta::inline operators {
namespace {

StripShape transposed(const StripShape& shape) {
  int widest = 0;
  for (int tile = 0; tile < shape.tiles(); ++tile) widest = std::max(widest, shape.points_in(tile));
  return {shape.first_point, shape.batch, 1, padded_stride(widest, shape.precision),
          shape.precision};
}

void reserve_sweep_scratch(Runtime& runtime, const Sweep& outline, const StripShape& shape,
                           std::size_t more = 0) {
  std::size_t cuda_scratch = 0;
  if constexpr (built_with_cuda) cuda_scratch = cuda_sweep_scratch(outline, shape);
  runtime.reserve_scratch(cpu_sweep_scratch(outline, shape) + more, cuda_scratch + more);
}

Buffers present(std::initializer_list<Buffer*> candidates) {
  Buffers buffers(candidates);
  std::erase(buffers, nullptr);
  return buffers;
}

std::shared_ptr<SweepPlan> plan_of(const DistributedArray& array, const SweepScheme& scheme,
                                   std::span<const SweptAxis> axes, int first_swept) {
  auto plan = std::make_shared<SweepPlan>(scheme.interpolation, axes, array.context().plan.kernels,
                                          first_swept, array.tiling().precision, scheme.irregular,
                                          scheme.keeps_positive);
  if (scheme.moved_axes < std::ssize(axes)) plan->stop_before(scheme.moved_axes);
  if (scheme.is_magnetised) plan->take_shears();
  return plan;
}

}  // namespace

SweepMethod::SweepMethod(const DistributedArray& array, const SweepScheme& scheme,
                         std::span<const SweptAxis> axes, int first_swept)
    : runtime(array.context().runtime),
      plan(plan_of(array, scheme, axes, first_swept)),
      tables(plan->tables()),
      fused(array.context().plan.fuse),
      has_spares(scheme.uses_spares && !scheme.is_magnetised &&
                 array.context().plan.has_spare_tiles) {
  for (const Axis& axis : array.tiling().slow_axes) {
    if (!scheme.is_magnetised) break;
    velocities.lowest[velocities.axes] = axis.min;
    velocities.spacing[velocities.axes++] = axis.spacing();
  }
}

StripSweep::StripSweep(SweepMethod& method, RowWithHalos tiles, MirrorImages images)
    : runtime_(method.runtime),
      method_(method),
      tiles_(std::move(tiles)),
      images_(std::move(images)) {
  const Sweep& outline = method.plan->outline();
  const bool transposes = !method.fused && tiles_.shape.point_step != 1 && !outline.has_shears;
  const StripShape shape = transposes ? transposed(tiles_.shape) : tiles_.shape;
  strip_ = std::make_shared<SweptStrip>(SweptStrip{method.plan, shape,
                                                   method.fused && tiles_.lower_halo != nullptr,
                                                   method.has_spares, tiles_.first_item});
  if (method.plan->has_walls()) wall_losses_.emplace(std::size_t{wall_count} * shape.batch);
  reserve_sweep_scratch(runtime_, outline, shape);
  if constexpr (built_with_cuda) {
    if (method.fused && !std::exchange(method.kernels_are_loaded, true)) {
      runtime_.on_each_gpu([&](Cuda& device) { strip_->load_kernels(device); });
    }
  }
  if (method.fused && !outline.has_shears) return;

  cells_.emplace(std::size_t{1} * shape.batch *
                 (outline.has_shears ? arrays_a_shear * outline.end_stage : outline.dimensions));
  if (!transposes) return;
  const std::size_t size = doubles_for(shape.batch * shape.item_step, shape.precision);
  const auto memory = std::make_shared<HostMemory>(shape.tiles() * size);
  for (int tile = 0; tile < shape.tiles(); ++tile) {
    transposed_.emplace_back(memory, tile * size, size, size);
  }
}

void StripSweep::drift(const TaskOptions& options, const Rates& rates, Buffer& velocities,
                       Buffer* moments) {
  if (method_.fused && wall_losses_) {
    return runtime_.submit(options, DriftBetweenWalls{{strip_, rates, images_.mirrors}}, tiles_.own,
                           images_.edges, method_.tables, velocities, *wall_losses_, *moments);
  }
  if (method_.fused) {
    return runtime_.submit(options, Drift{strip_, rates}, tiles_.own, method_.tables, velocities,
                           present({moments}));
  }
  shift_by_stages(options, displace(options, rates, velocities), tiles_.own, {});
  if (moments != nullptr) measure(options, rates, velocities, *moments);
  if (wall_losses_) {
    runtime_.submit(options, SumWallLosses{strip_, rates}, *wall_losses_, method_.tables,
                    velocities, *moments);
  }
}

void StripSweep::measure(const TaskOptions& options, const Rates& rates, Buffer& velocities,
                         Buffer& moments, const SourcePass* source) {
  if (source != nullptr) {
    return runtime_.submit(
        options, SweepSource{{strip_, rates}, source->layout, tiles_.first_item, source->when},
        tiles_.own, method_.tables, velocities, source->tables, source->shape, moments);
  }
  runtime_.submit(options, SumMoments{strip_, rates}, tiles_.own, method_.tables, velocities,
                  moments);
}

void StripSweep::kick(const TaskOptions& options, const Rates& rates, Buffer& field,
                      Buffer& outflow) {
  if (method_.plan->outline().has_shears) return kick_by_shears(options, rates, field, outflow);
  if (method_.fused) {
    return runtime_.submit(options, Kick{strip_, rates}, tiles_.own,
                           present({tiles_.lower_halo, tiles_.upper_halo}), method_.tables, field,
                           outflow);
  }
  Buffers all = present({tiles_.lower_halo});
  const int first_own = static_cast<int>(all.size());
  all.insert(all.end(), tiles_.own.begin(), tiles_.own.end());
  if (tiles_.upper_halo != nullptr) all.push_back(tiles_.upper_halo);
  const auto turn = [&](int tile) {
    return TransposeShape{tiles_.shape.points_in(tile), tiles_.shape.batch, tiles_.shape.point_step,
                          strip_->shape.item_step};
  };

  const Precision precision = tiles_.shape.precision;
  Buffers lines;
  for (int tile = 0; tile < std::ssize(all); ++tile) {
    runtime_.submit(options, Transpose{turn(tile), precision}, *all[tile], transposed_[tile]);
    lines.push_back(&transposed_[tile]);
  }
  const bool spills = method_.plan->outline().spills();
  shift_by_stages(options, displace(options, rates, field), lines,
                  present({spills ? &outflow : nullptr}));
  for (int tile = first_own; tile < first_own + std::ssize(tiles_.own); ++tile) {
    runtime_.submit(options, Transpose{turn(tile).reversed(), precision}, transposed_[tile],
                    *all[tile]);
  }
}

void StripSweep::kick_by_shears(const TaskOptions& options, const Rates& rates, Buffer& field,
                                Buffer& outflow) {
  const int batch = strip_->shape.batch;
  runtime_.submit(options, DisplaceShears{rates, method_.velocities, batch}, field, *cells_);
  const Rates table{1, static_cast<std::size_t>(batch)};
  if (method_.fused)
    return runtime_.submit(options, Kick{strip_, table}, tiles_.own, Buffers(), method_.tables,
                           *cells_, outflow);
  shift_by_stages(options, table, tiles_.own,
                  present({method_.plan->outline().spills() ? &outflow : nullptr}));
}

void kick_parts(SweepMethod& method, const RowWithHalos& tiles, bool begins_kick,
                const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow) {
  StripShape part = tiles.shape;
  part.first_point = {0, method.plan->outline().points()};
  reserve_sweep_scratch(method.runtime, method.plan->outline(), part, part.batch);
  method.runtime.submit(
      options,
      KickParts{{method.plan, tiles.shape, false, false, tiles.first_item}, rates, begins_kick},
      tiles.own, present({tiles.lower_halo, tiles.upper_halo}), method.tables, field, outflow);
}

Rates StripSweep::displace(const TaskOptions& options, Rates rates, Buffer& source) {
  const int batch = strip_->shape.batch;
  rates.dimensions = method_.plan->outline().dimensions;
  runtime_.submit(options, Displace{rates, batch}, source, *cells_);
  return {rates.dimensions, static_cast<std::size_t>(batch)};
}

void StripSweep::shift_by_stages(const TaskOptions& options, const Rates& cells,
                                 const Buffers& lines, const Buffers& outflow) {
  const Sweep& outline = method_.plan->outline();
  for (int turn = 0; turn < outline.swept.size(); ++turn) {
    const int stage = outline.stage_at(turn);
    if (outline.solves_splines() && (stage > 0 || !method_.plan->has_mirrors())) {
      runtime_.submit(options, PrepareSpline{strip_, stage}, lines, method_.tables);
    }
    if (stage == 0 && wall_losses_) {
      runtime_.submit(options, InterpolateBetweenWalls{{strip_, cells, images_.mirrors}}, lines,
                      images_.edges, method_.tables, *cells_, *wall_losses_);
    } else {
      runtime_.submit(options, Interpolate{strip_, cells, stage}, lines, method_.tables, *cells_,
                      outflow);
    }
  }
}

}  // namespace vlasta::inline operators
