#pragma once

#include <array>

#include "codelets/difference/morinishi.hpp"
#include "runtime/access.hpp"

namespace vlasta {

struct AdvanceDifferences {
  static constexpr const char* name = "sweep_differences";
  /// Where each of the layers, and then of the planes, beside the tile starts in its buffer among
  /// `beside`. Those that do not exist are -1, and have no buffer.
  using Offsets = std::array<std::int64_t, 2L * neighbours>;

  DifferenceStage outline;
  Offsets offsets{};
  int first_plane = 0;

  double bytes() const {
    return 8.0 * (outline.stage.is_last() ? 6 : 4) * outline.layers * outline.planes *
           static_cast<double>(outline.grid.plane());
  }

  /// `arrays` are the tile in each array up to the stage's own, but for the target.
  template <class Device>
  void run(Device& device, Many<In> arrays, Many<In> beside, In flow, In radial_table,
           In velocities, InOut target) const {
    DifferenceStage stage = outline;
    const int skipped = stage.stage.is_last() ? 1 : 0;
    stage.earlier[0] = target.data();
    for (int array = skipped; array < stage.stage.index; ++array)
      stage.earlier[array] = arrays[array - skipped].data();
    stage.source = arrays[arrays.size() - 1].data();
    for (int index = 0, buffer = 0; index < 2 * neighbours; ++index) {
      if (offsets[index] < 0) continue;
      (index < neighbours ? stage.layers_beside : stage.planes_beside)[index % neighbours] =
          beside[buffer++].data() + offsets[index];
    }
    stage.flow = flow.data();
    stage.radial_table = radial_table.data();
    stage.velocities = velocities.data() + first_plane;
    stage.target = target.data();
    apply_differences(device, stage);
  }
};

}  // namespace vlasta
