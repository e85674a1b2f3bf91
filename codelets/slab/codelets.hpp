#pragma once

#include <type_traits>

#include "codelets/slab/real_space.hpp"
#include "codelets/slab/stage.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// What the codelets of a stage share. They work on a row of tiles of each array.
struct StageTask {
  SlabStage stage;
  const StripShape& row;

  double bytes() const {
    int arrays = int{stage.reads_target()} + int{stage.writes_target()};
    for (int index = 0; index < RungeKuttaStage::count; ++index) arrays += int{stage.reads(index)};
    return 8.0 * arrays * row.points() * stage.columns.size();
  }

  /// `sources` has the rows that the stage reads, one after the other.
  template <class Device, class Tiles>
  void run_on(Device& device, In tables, const Many<In>& sources, const Tiles& target,
              const double* field, double* moments) const {
    StageArrays arrays{{}, row.of(target), tables.data(), field, moments};
    for (int index = 0, first = 0; index < RungeKuttaStage::count; ++index) {
      if (!stage.reads(index)) continue;
      arrays.sources[index] = row.with([&](int tile) { return sources[first + tile].data(); });
      first += row.tiles();
    }
    run_stage(device, stage, arrays);
  }
};

struct SweepStage : StageTask {
  static constexpr const char* name = "sweep_stage";

  template <class Device>
  void run(Device& device, In tables, In field, Many<In> sources, Many<InOut> target,
           Out moments) const {
    run_on(device, tables, sources, target, field.data(), moments.data());
  }
};

struct TakeRate : StageTask {
  static constexpr const char* name = "displacement_rate";

  template <class Device>
  void run(Device& device, In tables, In field, Many<In> sources, Many<InOut> target) const {
    run_on(device, tables, sources, target, field.data(), nullptr);
  }
};

struct AdvanceStage : StageTask {
  static constexpr const char* name = "displacement_advance";

  template <class Device>
  void run(Device& device, In tables, Many<In> sources, Many<InOut> target) const {
    run_on(device, tables, sources, target, nullptr, nullptr);
  }
};

struct SumVelocities : StageTask {
  static constexpr const char* name = "reduction_velocities";

  template <class Device>
  void run(Device& device, In tables, Many<In> state, Out moments) const {
    run_on(device, tables, state, state, nullptr, moments.data());
  }
};

struct SolveSlabField {
  static constexpr const char* name = "fft_quasineutrality";
  SlabGrid grid;
  Range columns;
  std::int64_t stride = 0;

  double bytes() const { return 8.0 * (1 + slab_fields) * grid.z_points * columns.size(); }

  template <class Device>
  void run(Device& device, In tables, In moments, Out field) const {
    // Into the rows' padding, so that no wave is left over for scalar code. That may round
    // otherwise, and which waves are left over depends on the tiling.
    for_each(
        device, grid.z_points, round_up(columns.size(), lane_block),
        SolveNeutrality{grid, columns.begin, stride, tables.data(), moments.data(), field.data()});
  }
};

/// Writes the lines of φ of some modes, and then the WaveSums.
struct RecordWaves {
  static constexpr const char* name = "reduction_waves";
  SlabGrid grid;
  const StripShape& blocks;
  int modes = 0;

  static std::size_t sums_at(const SlabGrid& grid, std::size_t modes) {
    return 2 * modes * grid.z_points;
  }
  static std::size_t size(const SlabGrid& grid, std::size_t modes) {
    return sums_at(grid, modes) + sizeof(WaveSums) / sizeof(double) * grid.plane.waves();
  }
  double bytes() const { return 40.0 * grid.z_points * grid.plane.size(); }

  template <class Device>
  void run(Device& device, Many<In> moments, Many<In> field, In mode_table, Out record) const {
    for_each(
        device, modes, grid.z_points,
        PickModes{grid.plane, grid.z_points, blocks.of(field), mode_table.data(), record.data()});
    for_each(device, 1, grid.plane.waves(),
             SumAlongZ{grid.z_points, blocks.of(moments), blocks.of(field),
                       reinterpret_cast<WaveSums*>(record.data() + sums_at(grid, modes))});
  }
};

/// Writes g at the points of some z of one μ, into a tile that has a row for each v.
struct ShowInRealSpace {
  static constexpr const char* name = "fft_real_space";
  const RealSpace& on_cpu;
  const RealSpace& on_gpu;
  SlabGrid grid;
  const StripShape& planes;
  Range groups;  ///< Within the batch.
  int mu = 0;
  std::int64_t first_column = 0;
  std::int64_t stride = 0;

  double bytes() const {
    return 64.0 * groups.size() * grid.v_points * static_cast<double>(on_cpu.points());
  }

  template <class Device>
  void run(Device& device, In tables, Many<In> batch, InOut tile) const {
    const RealSpace& space = std::is_same_v<Device, Cpu> ? on_cpu : on_gpu;
    const Strip strip = planes.of(batch);
    double* g = tile.data() + first_column;
    for (int group = groups.begin; group < groups.end; ++group, g += space.points()) {
      for (int v = 0; v < grid.v_points; v += space.count()) {
        const double* h = space.to_points(device, strip, group * grid.v_points + v);
        for_each(device, space.count(), space.points(),
                 WeighByMaxwellian{h, space.points(), &grid.node(tables.data(), v, mu),
                                   g + v * stride, stride});
      }
    }
  }
};

}  // namespace vlasta::inline codelets
