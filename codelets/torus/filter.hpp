#pragma once

#include "codelets/common/for_each.hpp"
#include "codelets/common/lanes.hpp"
#include "codelets/torus/tile.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// Multiplies each wave along θ of f less its equilibrium by 1 − sin¹⁶(m Δθ / 2). Trapped ions move
/// too slowly for the splines to damp the shortest waves, which turbulence then makes grow. Rows
/// count layers and then v.
struct FilterPoloidally {
  static constexpr int reach = 8;
  PolarGrid grid;
  int layers;
  const double* equilibrium;
  double* f;
  std::int64_t plane_step;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t plane, std::int64_t ring) const {
    // The 16th difference, from its middle outwards.
    constexpr double weights[reach + 1] = {12870, -11440, 8008, -4368, 1820, -560, 120, -16, 1};
    const std::int64_t velocity = plane / layers;
    double* line = f + velocity * plane_step + plane % layers * grid.plane() + ring;
    const double* steady = equilibrium + velocity * grid.plane() + ring;
    const auto departure = [&](int row) {
      const std::int64_t at = std::int64_t{wrap(row, grid.angles)} * grid.radii;
      return fetch<Value>(line + at) - fetch<Value>(steady + at);
    };
    Value window[2 * reach + 1];
    Value first[reach];  // Needed again at the end, when they have been changed.
    VLASTA_UNROLL
    for (int at = 0; at < reach; ++at) {
      window[1 + at] = departure(at - reach);
      window[1 + reach + at] = first[at] = departure(at);
    }
    for (int row = 0; row < grid.angles; ++row) {
      VLASTA_UNROLL
      for (int at = 0; at < 2 * reach; ++at) window[at] = window[at + 1];
      const int beyond = row + reach - grid.angles;
      window[reach + reach] = beyond < 0 ? departure(row + reach) : first[beyond];
      Value difference = weights[0] * window[reach];
      VLASTA_UNROLL
      for (int apart = 1; apart <= reach; ++apart)
        difference += weights[apart] * (window[reach - apart] + window[reach + apart]);
      double* own = line + std::int64_t{row} * grid.radii;
      put<Value>(own, fetch<Value>(own) - 0x1p-16 * difference);
    }
  }
};

struct FilterTorus {
  static constexpr const char* name = "interpolation_filter";
  TorusTile tile = {};

  double bytes() const { return 16 * tile.points(); }

  template <class Device>
  void run(Device& device, InOut f, In equilibrium) const {
    for_each(device, tile.planes(), tile.grid.radii,
             FilterPoloidally{tile.grid, tile.layers, equilibrium.data() + tile.first_in_table(),
                              f.data(), tile.plane_step});
  }
};

}  // namespace vlasta::inline codelets
