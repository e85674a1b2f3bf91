#include "solver/models/polar/polar_model.hpp"
#include "solver/models/polar/substeps.hpp"
#include "solver/operators/space_advection.hpp"
#include "solver/operators/velocity_advection.hpp"

namespace vlasta::inline models::polar {
namespace {

/// The drift-kinetic and the gyrokinetic model, by Strang's splitting.
class SemiLagrangian final : public PolarModel {
 public:
  SemiLagrangian(const ModelContext& context, const PolarConfig& config)
      : PolarModel(context, config),
        planes_(
            advection_of(tiling().slow.points_of(tiling().slow.blocks_of(context.rank())).size(),
                         cuts().line_blocks)),
        densities_(advection_of(1, 1)),
        drift_frequency_(drift_frequency(config, PolarGeometry(config))) {
    std::vector<const DistributedArray*> state;
    for (int level = 0; level < geometry().mu.points; ++level)
      state.push_back(&levels_.emplace_back(*this, level).f);
    declare_levels(state);
  }

 private:
  /// The ions of one mu.
  struct Level {
    Level(const SemiLagrangian& model, int level)
        : index(level),
          f(model.context_, "ions", model.tiling(), {}),
          along_z(f, {.interpolation = model.config_.interpolation, .uses_spares = false}),
          along_v(f, {.interpolation = model.config_.interpolation, .uses_spares = false}),
          outside(model.values_at_walls(level)),
          equilibria(model.equilibria_of(level)) {}

    int index;
    Distribution f;
    SpaceAdvection along_z;
    VelocityAdvection along_v;
    Buffer outside;
    Buffer equilibria;
  };

  void move_by(double dt) override {
    for (Level& level : levels_) level.along_z.drift(dt / 2);
    // The midpoint rule lets a wave grow by phase^4 / 8 a step. Predicting a little past the middle
    // cancels that for the fastest drift wave, damps the others by less, and keeps the order.
    const double phase = drift_frequency_ * dt;
    predict_field(dt * (0.5 + phase * phase / 8));
    for (Level& level : levels_) {
      Force force(flow(), parallel_field, level.index);
      level.along_v.kick(force, dt / 2);
      advect_planes(level, dt);
      level.along_v.kick(force, dt / 2);
      level.along_z.drift(dt / 2);
    }
  }

  /// A kick keeps the density, and the flow is the same at every v. So the half step that predicts
  /// the field needs no copy of f: it moves the density alone.
  void predict_field(double dt) {
    for (Level& level : levels_) {
      sum_moments(level.index, level.f);
      for (int block = 0; block < cuts().count(); ++block) {
        const int nodes = cuts().z_blocks.block(block).size();
        const TileRow density{0,
                              0,
                              {{0, 1}, nodes, nodes, 1},
                              {moments().tile(block, level.index)},
                              context_.small_task("density z block", 2, block)};
        densities_.submit({&density, 1}, *flow().tile(block, level.index), dt, level.outside,
                          geometry().v.points);
      }
    }
    solve_field({.parallel_field = true});
  }

  void advect_planes(Level& level, double dt) {
    const std::vector<TileRow> rows = level.f.rows();
    const int each = cuts().line_blocks;
    for (int first = 0; first < std::ssize(rows); first += each) {
      planes_.submit(std::span(rows).subspan(first, each), *flow().tile(first / each, level.index),
                     dt, level.outside, rows[first].first_row, &level.equilibria);
    }
  }

  PolarAdvection advection_of(int planes, int blocks) const {
    return {runtime_, config_.interpolation, geometry().grid,
            cuts().batch(planes, blocks, cuts().count() * geometry().mu.points), FootRule{}};
  }

  /// For each plane, and then for their sum.
  std::vector<double> values_at_walls(int level) const {
    std::vector<double> values;
    for (int plane = 0; plane <= geometry().v.points; ++plane) {
      const std::vector<double> profile = plane < geometry().v.points
                                              ? equilibrium(config_, geometry(), plane, level)
                                              : equilibrium_sum(config_, geometry(), level);
      values.insert(values.end(), {profile.front(), profile.back()});
    }
    return values;
  }

  std::vector<double> equilibria_of(int level) const {
    std::vector<double> values;
    for (int plane = 0; plane < geometry().v.points; ++plane)
      std::ranges::copy(equilibrium(config_, geometry(), plane, level), std::back_inserter(values));
    return values;
  }

  PolarAdvection planes_;
  PolarAdvection densities_;
  double drift_frequency_;
  std::deque<Level> levels_;
};

}  // namespace

std::unique_ptr<PolarModel> make_semi_lagrangian(const ModelContext& context,
                                                 const PolarConfig& config) {
  return std::make_unique<SemiLagrangian>(context, config);
}

}  // namespace vlasta::inline models::polar
