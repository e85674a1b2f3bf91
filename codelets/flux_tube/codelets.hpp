#pragma once

#include <type_traits>

#include "codelets/flux_tube/real_space.hpp"
#include "codelets/flux_tube/stage.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// What the codelets of a stage share. They work on a row of tiles of each array.
struct StageTask {
  TubeStage stage;
  const StripShape& row;
  StagePanel on_cpu;
  StagePanel on_gpu;

  double bytes() const {
    int arrays = int{stage.reads_target()} + int{stage.writes_target()};
    for (int index = 0; index < RungeKuttaStage::count; ++index) arrays += int{stage.reads(index)};
    return 1.0 * bytes_of(row.precision) * arrays * row.points() * stage.columns.size();
  }

  /// `sources` has the rows that the stage reads, one after the other.
  template <class Device, class Tiles>
  void run_on(Device& device, In tables, const Many<In>& sources, const Tiles& target,
              const double* field, double* sums) const {
    with_precision(row.precision, [&]<class Real>() {
      StageArrays<Real> arrays{{}, row.of<Real>(target), tables.data(), field, sums};
      for (int index = 0, first = 0; index < RungeKuttaStage::count; ++index) {
        if (!stage.reads(index)) continue;
        arrays.sources[index] =
            row.with<Real>([&](int tile) { return sources[first + tile].data(); });
        first += row.tiles();
      }
      run_stage(device, stage, std::is_same_v<Device, Cpu> ? on_cpu : on_gpu, arrays);
    });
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

struct MeasureMoments : StageTask {
  static constexpr const char* name = "reduction_fluxes";

  template <class Device>
  void run(Device& device, In tables, In field, Many<In> state, Out moments) const {
    run_on(device, tables, state, state, field.data(), moments.data());
  }
};

struct SolveTubeField {
  static constexpr const char* name = "fft_quasineutrality";
  TubeGrid grid;
  Range columns;
  std::int64_t stride = 0;

  double bytes() const { return 24.0 * grid.potentials * grid.z_points * columns.size(); }

  template <class Device>
  void run(Device& device, In tables, In sources, Out field) const {
    // Into the rows' padding, so that no wave is left over for scalar code. That may round
    // otherwise, and which waves are left over depends on the tiling.
    for_each(device, grid.z_points, round_up(columns.size(), lane_block),
             SolveFields{grid, columns.begin, stride, tables.data(), sources.data(), field.data()});
  }
};

/// Keeps the waves of a linear run within the range of its numbers.
struct RescaleWaves {
  static constexpr const char* name = "displacement_rescale";
  WavePlane plane;
  Range columns;
  const StripShape& row;

  double bytes() const { return 2.0 * bytes_of(row.precision) * row.points() * columns.size(); }

  template <class Device>
  void run(Device& device, In factors, Many<InOut> state) const {
    with_precision(row.precision, [&]<class Real>() {
      for (int tile = 0; tile < row.tiles(); ++tile) {
        for_each(device, row.points_in(tile), columns.size(),
                 ScaleRows<Real>{2 * plane.row_waves(), columns.begin, row.point_step,
                                 factors.data(), values_in<Real>(state[tile].data())});
      }
    });
  }
};

/// Where a record has the lines of φ of some modes, the FieldSums, and the SpeciesSums.
struct RecordLayout {
  std::size_t field_at;
  std::size_t species_at;
  std::size_t size;

  RecordLayout(const TubeGrid& grid, std::size_t modes)
      : field_at(2 * modes * grid.z_points),
        species_at(field_at + sizeof(FieldSums) / sizeof(double) * grid.plane.waves()),
        size(species_at +
             sizeof(SpeciesSums) / sizeof(double) * grid.species * grid.plane.waves()) {}
};

struct RecordWaves {
  static constexpr const char* name = "reduction_waves";
  TubeGrid grid;
  const StripShape& blocks;
  int modes = 0;

  double bytes() const {
    return 8.0 * (3 + tube_moments * grid.species) * grid.z_points * grid.plane.size();
  }

  template <class Device>
  void run(Device& device, In tables, Many<In> moments, Many<In> field, In mode_table,
           InOut last_phi, Out record) const {
    const RecordLayout layout(grid, modes);
    for_each(
        device, modes, grid.z_points,
        PickModes{grid.plane, grid.z_points, blocks.of(field), mode_table.data(), record.data()});
    for_each(device, 1 + grid.species, grid.plane.waves(),
             SumAlongZ{grid, tables.data(), blocks.of(moments), blocks.of(field), last_phi.data(),
                       reinterpret_cast<FieldSums*>(record.data() + layout.field_at),
                       reinterpret_cast<SpeciesSums*>(record.data() + layout.species_at)});
  }
};

/// Writes g at the points of some z of one ring, into a tile that has a row for each v.
struct ShowInRealSpace {
  static constexpr const char* name = "fft_real_space";
  const RealSpace& on_cpu;
  const RealSpace& on_gpu;
  TubeGrid grid;
  const StripShape& planes;
  Range groups;  ///< Within the batch.
  int ring = 0;
  int first_z = 0;
  std::int64_t first_column = 0;
  std::int64_t stride = 0;

  double bytes() const {
    return 64.0 * groups.size() * grid.v_points * static_cast<double>(on_cpu.points());
  }

  template <class Device>
  void run(Device& device, In tables, Many<In> batch, InOut tile) const {
    const RealSpace& space = std::is_same_v<Device, Cpu> ? on_cpu : on_gpu;
    with_precision(planes.precision, [&]<class Real>() {
      const StripOf<Real> strip = planes.of<Real>(batch);
      Real* g = values_in<Real>(tile.data()) + first_column;
      for (int at = 0; at < groups.size(); ++at, g += space.points()) {
        const double* maxwellian =
            tables.data() + grid.maxwellian_at + grid.table_row(first_z + at, ring) * grid.v_points;
        for (int v = 0; v < grid.v_points; v += space.count()) {
          const double* values =
              space.to_points(device, strip, (groups.begin + at) * grid.v_points + v);
          for_each(device, space.count(), space.points(),
                   WeighByMaxwellian<Real>{values, space.points(), maxwellian + v, g + v * stride,
                                           stride});
        }
      }
    });
  }
};

}  // namespace vlasta::inline codelets
