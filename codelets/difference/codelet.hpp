#pragma once

#include <array>
#include <vector>

#include "codelets/common/for_each.hpp"
#include "codelets/difference/morinishi.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// One stage on some tiles of a column. Each list of buffers has those of each tile in turn.
struct AdvanceDifferences {
  static constexpr const char* name = "sweep_differences";
  struct Tile {
    int layers = 0;
    /// Where each of the layers, and then of the planes, beside it starts in its buffer among
    /// `beside`. Those that do not exist are -1, and have no buffer.
    std::array<std::int64_t, 2L * neighbours> offsets{};
  };

  DifferenceStage outline;
  int first_plane = 0;
  std::vector<Tile> tiles = {};

  double bytes() const {
    return 8.0 * (outline.gives_rate ? 3 : (outline.stage.is_last() ? 6 : 4)) * tiles[0].layers *
           outline.planes * static_cast<double>(outline.grid.plane() * std::ssize(tiles));
  }

  /// `arrays` are the tile in each array up to the stage's own, but for the target. A rate takes
  /// only the stage's own.
  template <class Device>
  void run(Device& device, Many<In> arrays, Many<In> beside, Many<In> flows, In radial_table,
           In velocities, Many<InOut> targets) const {
    std::vector<DifferenceStage> stages;
    int next_array = 0;
    int next_beside = 0;
    for (int tile = 0; tile < targets.size(); ++tile) {
      DifferenceStage& stage = stages.emplace_back(outline);
      stage.layers = tiles[tile].layers;
      stage.earlier[0] = stage.target = targets[tile].data();
      for (int array = stage.stage.is_last() ? 1 : 0;
           !stage.gives_rate && array < stage.stage.index; ++array)
        stage.earlier[array] = arrays[next_array++].data();
      stage.source = arrays[next_array++].data();
      for (int index = 0; index < 2 * neighbours; ++index) {
        if (tiles[tile].offsets[index] < 0) continue;
        // Under UBSan, GCC 12 gets the index of a conditional array wrong.
        const double** places = index < neighbours ? stage.layers_beside : stage.planes_beside;
        places[index % neighbours] = beside[next_beside++].data() + tiles[tile].offsets[index];
      }
      stage.flow = flows[tile].data();
      stage.radial_table = radial_table.data();
      stage.velocities = velocities.data() + first_plane;
    }
    apply_differences(device, stages);
  }
};

/// The first of the two unfused steps of a stage. Its outline `gives_rate`.
struct TakeDifferences : AdvanceDifferences {
  static constexpr const char* name = "displacement_rate";
};

struct AddRate {
  RungeKuttaStage stage;
  const double* arrays[RungeKuttaStage::count];
  double* rate;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t at) const {
    const auto in_array = [&](int array) { return fetch<Value>(arrays[array] + at); };
    put<Value>(rate + at, stage.start(in_array(stage.index), in_array) +
                              stage.step() * fetch<Value>(rate + at));
  }
};

/// The second: turns a tile of the rate into the next stage, from that tile of each earlier array.
struct AdvanceByRate {
  static constexpr const char* name = "displacement_advance";
  RungeKuttaStage stage;
  double values = 0;

  double bytes() const { return 8 * (stage.is_last() ? 6 : 3) * values; }

  template <class Device>
  void run(Device& device, Many<In> arrays, InOut rate) const {
    AddRate body{stage, {}, rate.data()};
    for (int array = 0; array < arrays.size(); ++array) body.arrays[array] = arrays[array].data();
    for_each(device, 1, std::ssize(rate), body);
  }
};

}  // namespace vlasta::inline codelets
