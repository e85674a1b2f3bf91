#pragma once

#include "codelets/common/simd.hpp"
#include "codelets/sweep/codelets.hpp"
#include "codelets/torus/lines.hpp"
#include "codelets/torus/planes.hpp"
#include "codelets/torus/sources.hpp"
#include "codelets/torus/tile.hpp"

namespace vlasta::inline codelets {

/// The motion of one level, from its flow in each z block, or from none.
struct DisplaceTorus {
  static constexpr const char* name = "displacement_torus";
  TorusGrid torus;
  double mu = 0;
  std::vector<Range> z_blocks;

  double bytes() const {
    return 72.0 * static_cast<double>(torus.grid.plane()) * z_blocks.back().end;
  }

  template <class Device>
  void run(Device& device, Many<In> flows, In tables, Out motion) const {
    const FlushDenormals flushing;
    for (int block = 0; block < std::ssize(z_blocks); ++block) {
      for_each(device, z_blocks[block].size() * torus.grid.angles, torus.grid.radii,
               MakeMotion{torus.with(tables.data()),
                          mu,
                          z_blocks[block],
                          flows.size() > 0 ? flows[block].data() : nullptr,
                          {torus.grid, z_blocks.back().end, motion.data()}});
    }
  }
};

/// What the tasks that move f share.
struct TorusStep {
  TorusGrid torus;
  int layers = 1;  ///< Of the motion.
  double dt = 0;
};

/// A row of tiles along v, or a column along z.
struct TorusLines {
  TorusStep step;
  SweptStrip strip;
  int first_layer = 0;
  int first_velocity = 0;

  int rows(bool along_z) const {
    return along_z ? strip.shape.batch
                   : static_cast<int>(strip.shape.batch / step.torus.grid.plane());
  }
};

/// It `Prepares` and `Interpolates`, or leaves the coefficients in the one `stage` for the other.
template <bool IsDrift, bool Prepares, bool Interpolates>
struct SweepTorusLines : TorusLines {
  static constexpr const char* name =
      !Prepares
          ? "interpolation_lines"
          : (!Interpolates ? "spline_lines" : (IsDrift ? "sweep_torus_drift" : "sweep_torus_kick"));

  double bytes() const { return 3 * strip.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<InOut> halos, In splines, In tables, In motion,
           Many<In> defect, Many<InOut> stage) const {
    const FlushDenormals flushing;
    const Sweep sweep = strip.bind(splines, {});
    const ShiftLines<IsDrift> shift{strip.of<double>(tiles, halos),
                                    sweep.axes[0],
                                    WeightPolynomials(sweep.scheme),
                                    step.torus.with(tables.data()),
                                    {step.torus.grid, step.layers, motion.data()},
                                    step.dt,
                                    IsDrift ? first_velocity : first_layer,
                                    IsDrift ? 0 : first_velocity,
                                    {Prepares, Interpolates},
                                    stage.size() > 0 ? stage[0].data() : nullptr,
                                    defect.size() > 0 ? defect[0].data() : nullptr};
    for_each_cached(device, rows(IsDrift), static_cast<int>(step.torus.grid.plane()),
                    shift.length(), shift);
  }
};

enum class PlaneSteps { all, radial, poloidal, interpolation };

/// The (r, θ) planes of one tile. Unless it takes all steps, the coefficients are in the one
/// `stage`.
template <PlaneSteps Steps>
struct SweepTorusPlanes {
  static constexpr const char* name = std::array{"sweep_torus", "spline_radial", "spline_poloidal",
                                                 "interpolation_torus"}[static_cast<int>(Steps)];
  TorusStep step;
  const PlanePlan& plan;
  Range layers;
  Range velocities;
  std::int64_t plane_step = 0;

  double bytes() const {
    return (Steps == PlaneSteps::all ? 96.0 : 32.0) * static_cast<double>(step.torus.grid.plane()) *
           layers.size() * velocities.size();
  }

  template <class Device>
  void run(Device& device, InOut tile, In splines, In tables, In motion, In equilibrium,
           Many<InOut> stage) const {
    const FlushDenormals flushing;
    const std::int64_t plane = step.torus.grid.plane();
    PlaneSweep sweep = plan.bind(splines.data(), layers.size(), velocities.size(), 1);
    if (Steps == PlaneSteps::all) {
      // A CPU takes one plane through all steps while it is in the cache.
      sweep.layers = std::is_same_v<Device, Cpu> ? 1 : cuda_layers_at_once(sweep);
      if (std::is_same_v<Device, Cpu>) sweep.planes = 1;
    }
    const std::size_t size =
        sweep.groups() * sweep.row_layout().group_step + 2L * GatherTorus::slack;
    double* coefficients =
        (Steps == PlaneSteps::all ? device.scratch.last(round_up<std::size_t>(size, 16)).data()
                                  : stage[0].data()) +
        GatherTorus::slack;
    const auto takes = [](PlaneSteps one) { return Steps == PlaneSteps::all || Steps == one; };
    for (int layer = 0; layer < layers.size(); layer += sweep.layers) {
      sweep.layers = std::min(sweep.layers, layers.size() - layer);
      for (int first = 0; first < velocities.size(); first += sweep.planes) {
        const Range own{velocities.begin + first, velocities.begin + first + sweep.planes};
        double* f = tile.data() + first * plane_step + layer * plane;
        if (takes(PlaneSteps::radial)) {
          prepare_rows(device, sweep, 0, Strip{1, 0, plane_step, 1, {0, sweep.planes}, {f}},
                       Strip{1,
                             0,
                             plane,
                             1,
                             {0, sweep.planes},
                             {const_cast<double*>(equilibrium.data()) + own.begin * plane}},
                       coefficients);
        }
        if (takes(PlaneSteps::poloidal))
          prepare_columns(device, sweep, 0, LineBlocks{{coefficients}}, coefficients);
        if (!takes(PlaneSteps::interpolation)) continue;
        const GatherTorus gather{step.torus.with(tables.data()),
                                 {step.torus.grid, step.layers, motion.data()},
                                 WeightPolynomials(sweep.scheme, GatherTorus::radial_damping),
                                 WeightPolynomials(sweep.scheme),
                                 step.dt,
                                 {layers.begin + layer, layers.begin + layer + sweep.layers},
                                 own,
                                 sweep.row_layout(),
                                 coefficients + sweep.ghosts,
                                 f,
                                 plane_step};
        for_each(device, sweep.groups() * gather.bands(), sweep.grid.radii, gather);
      }
    }
  }
};

/// The buffer and the heating, for one tile. It needs two values of scratch for each ring.
struct ApplyTorusSources {
  static constexpr const char* name = "displacement_sources";
  double dt = 0;
  TorusTile tile = {};

  double bytes() const { return 24 * tile.points(); }

  template <class Device>
  void run(Device& device, InOut f, In rates, In equilibrium, Many<In> heating) const {
    const FlushDenormals flushing;
    const PolarGrid& grid = tile.grid;
    const std::int64_t first = tile.first_in_table();
    for_each(device, 1, grid.radii,
             WeighBuffer{grid.radii, dt, rates.data(), device.scratch.data()});
    for_each(device, tile.planes() * grid.angles, grid.radii,
             RelaxAndHeat{grid, tile.layers, device.scratch.data(), equilibrium.data() + first,
                          heating.size() > 0 ? heating[0].data() + first : nullptr, f.data(),
                          tile.plane_step});
  }
};

}  // namespace vlasta::inline codelets
