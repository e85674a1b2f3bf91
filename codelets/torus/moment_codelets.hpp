#pragma once

#include "codelets/polar/moment_codelets.hpp"
#include "codelets/torus/moments.hpp"

namespace vlasta::inline codelets {

/// For a row of tiles of whole planes.
struct SumTorusOverV {
  static constexpr const char* name = "reduction_velocities";
  TorusGrid torus;
  double mu = 0;
  StripShape shape;
  int first_velocity = 0;

  double bytes() const { return shape.bytes() + 8.0 * int{torus_sums} * shape.batch; }

  template <class Device>
  void run(Device& device, Many<In> tiles, In tables, Many<In> reference, Out sums) const {
    const FlushDenormals flushing;
    for_each(
        device, shape.batch / torus.grid.radii, torus.grid.radii,
        AddTorusPlanes{shape.of(tiles), torus.with(tables.data()), mu, first_velocity,
                       reference.size() > 0 && first_velocity == 0 ? reference[0].data() : nullptr,
                       sums.data()});
  }
};

/// Adds the TorusProfiles of a z block to its others.
struct SumTorusProfiles {
  static constexpr const char* name = "reduction_profiles";
  TorusGrid torus;
  int layers = 0;
  std::vector<double> weights;

  double bytes() const {
    return 64.0 * layers * static_cast<double>(torus.grid.plane() * std::ssize(weights));
  }

  template <class Device>
  void run(Device& device, Many<In> sums, Many<In> flows, In tables, InOut profiles) const {
    const FlushDenormals flushing;
    for (int level = 0; level < sums.size(); ++level) {
      for_each_line(device, layers, torus.grid.radii, torus.grid.angles,
                    AddTorusRing{torus.with(tables.data()), layers, weights[level], level > 0,
                                 sums[level].data(), flows[level].data(), profiles.data()});
    }
  }
};

}  // namespace vlasta::inline codelets
