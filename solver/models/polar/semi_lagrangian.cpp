#include <algorithm>
#include <iterator>
#include <optional>

#include "solver/models/distribution.hpp"
#include "solver/models/polar/polar_model.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta {
namespace {

/// The drift-kinetic and the gyrokinetic model, by Strang's splitting.
class SemiLagrangian final : public PolarModel {
 public:
  explicit SemiLagrangian(const ModelContext& context)
      : PolarModel(context),
        along_z_(plan_along_z(), plan_.fuse, false),
        planes_(advection_of(
            tiling().slow.points_of(tiling().slow.blocks_of(runtime_.world().rank())).size(),
            cuts().line_blocks)),
        densities_(advection_of(1, 1)),
        drift_frequency_(drift_frequency(config_, geometry())) {
    for (int ring = 0; ring < geometry().rings(); ++ring) {
      rings_.emplace_back(runtime_, plan_, config_, geometry().ring_species, tiling(), along_z_);
      outside_.emplace_back(values_at_walls(ring));
      equilibria_.emplace_back(equilibria_of(ring));
    }
  }

 private:
  void move_by(double dt) override {
    for (Distribution& f : rings_) f.drift(dt / 2);
    // The midpoint rule lets a wave grow by phase^4 / 8 a step. Predicting a little past the middle
    // cancels that for the fastest drift wave, damps the others by less, and keeps the order.
    const double phase = drift_frequency_ * dt;
    predict_field(dt * (0.5 + phase * phase / 8));
    for (int ring = 0; ring < geometry().rings(); ++ring) {
      const Force force = force_on(ring);
      kick(ring, force, dt / 2);
      swirl(ring, dt);
      kick(ring, force, dt / 2);
      rings_[ring].drift(dt / 2);
    }
  }

  /// A kick keeps the density, and the flow is the same at every v. So the half step that predicts
  /// the field needs no copy of f: it moves the density alone.
  void predict_field(double dt) {
    for (int ring = 0; ring < geometry().rings(); ++ring) {
      sum_moments(ring, strips(ring));
      for (int slab = 0; slab < cuts().count(); ++slab) {
        const int nodes = static_cast<int>(cuts().slabs[slab].size() * geometry().grid.plane());
        const PolarAdvection::Block density{{{0, 1}, nodes, nodes, 1},
                                            {&moments(slab, ring)},
                                            {"density slab", slab, 2, plan_.small_tasks}};
        densities_.submit({&density, 1}, flow(slab, ring), dt, outside_[ring], geometry().v.points);
      }
    }
    solve_field({.parallel_field = true});
  }

  void kick(int ring, const Force& force, double dt) {
    rings_[ring].send_edges();
    rings_[ring].kick(force, dt);
  }

  void swirl(int ring, double dt) {
    std::vector<PolarAdvection::Block> blocks;
    for (int slab = 0; const StateStrip& strip : strips(ring)) {
      if (strip.tiles.empty()) return;
      blocks.push_back({strip.shape, strip.tiles, strip.options});
      if (std::ssize(blocks) < cuts().line_blocks) continue;
      planes_.submit(blocks, flow(slab++, ring), dt, outside_[ring], strip.first_row,
                     &equilibria_[ring]);
      blocks.clear();
    }
  }

  Force force_on(int ring) {
    const auto on = [this, ring](int block) {
      const int slab = block / cuts().line_blocks;
      Buffer& field = flow(slab, ring);
      const std::size_t skipped =
          tiling().fast.block(block).begin - cuts().slabs[slab].begin * geometry().grid.plane();
      return Force::Part{field, 0, field.size() / flow_parts * parallel_field + skipped};
    };
    const auto strongest = [this, ring, known = std::optional<double>()]() mutable {
      if (known) return *known;
      std::vector<double> extremes;
      for (int slab = 0; slab < cuts().count(); ++slab) {
        const HostView<const double> field = flow(slab, ring).read();
        const auto [least, most] = std::ranges::minmax(field.last(field.size() / flow_parts));
        extremes.insert(extremes.end(), {least, most});
      }
      return known.emplace(strongest_on_any_rank(runtime_.world(), extremes));
    };
    return {on, strongest};
  }

  std::vector<StateStrip> strips(int ring) const override { return rings_[ring].own_strips(); }

  SweepPlan plan_along_z() const {
    std::vector<SweptAxis> axes;
    for (const Axis& axis : config_.space_axes) axes.push_back(whole_axis(axis.points, true));
    return {config_.scheme.interpolation, axes, plan_.kernels, 2};
  }

  PolarAdvection advection_of(int planes, int blocks) const {
    return {runtime_, config_.scheme.interpolation, geometry().grid,
            cuts().batch(planes, blocks, cuts().count() * geometry().rings()),
            /*stops_at_walls=*/false};
  }

  /// For each plane, and then for their sum.
  std::vector<double> values_at_walls(int ring) const {
    std::vector<double> values;
    for (int plane = 0; plane <= geometry().v.points; ++plane) {
      const std::vector<double> profile = plane < geometry().v.points
                                              ? equilibrium(config_, geometry(), plane, ring)
                                              : equilibrium_sum(config_, geometry(), ring);
      values.insert(values.end(), {profile.front(), profile.back()});
    }
    return values;
  }

  std::vector<double> equilibria_of(int ring) const {
    std::vector<double> values;
    for (int plane = 0; plane < geometry().v.points; ++plane)
      std::ranges::copy(equilibrium(config_, geometry(), plane, ring), std::back_inserter(values));
    return values;
  }

  SweepMethod along_z_;
  PolarAdvection planes_;
  PolarAdvection densities_;
  double drift_frequency_;
  std::deque<Distribution> rings_;
  std::deque<Buffer> outside_;
  std::deque<Buffer> equilibria_;
};

}  // namespace

std::unique_ptr<PolarModel> make_semi_lagrangian(const ModelContext& context) {
  return std::make_unique<SemiLagrangian>(context);
}

}  // namespace vlasta
