#pragma once

#include <array>

#include "codelets/common/for_each.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// Rows are the components of E, and then any of B.
struct AddFields {
  std::int64_t points;
  int space_axes;
  int velocity_axes;
  double constants[2 * max_group_axes] = {};
  const double* electrostatic = nullptr;
  const double* drive = nullptr;
  const double* waves = nullptr;
  double* total = nullptr;

  VLASTA_FORMULA void operator()(std::int64_t component, std::int64_t point) const {
    const std::int64_t at = component * points + point;
    total[at] = constants[component] + (component < space_axes ? electrostatic[at] : 0) +
                (drive != nullptr && component < velocity_axes ? drive[at] : 0) +
                (waves != nullptr ? waves[at] : 0);
  }
};

/// All that acts on the particles. `drive` and `waves` are each one buffer, or none.
struct SumFields {
  static constexpr const char* name = "displacement_field";
  AddFields outline;
  int components = 0;

  double bytes() const { return 24.0 * components * static_cast<double>(outline.points); }

  template <class Device>
  void run(Device& device, In electrostatic, Many<In> drive, Many<In> waves, Out total) const {
    AddFields adding = outline;
    adding.electrostatic = electrostatic.data();
    adding.drive = drive.size() > 0 ? drive[0].data() : nullptr;
    adding.waves = waves.size() > 0 ? waves[0].data() : nullptr;
    adding.total = total.data();
    for_each(device, components, adding.points, adding);
  }
};

}  // namespace vlasta::inline codelets
