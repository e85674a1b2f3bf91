#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codelets/common/lanes.hpp"
#include "codelets/polar/grid.hpp"

namespace vlasta::inline codelets {

/// Spectra in theta lie layer by layer and ring by ring. A ring has two columns for each wave: its
/// real and its imaginary part.
inline int spectrum_columns(const PolarGrid& grid) { return 2 * (grid.angles / 2 + 1); }

/// The operator  shielding - stiffness (1/n) div(n grad), in second-order finite volumes. Its
/// solutions vanish on the walls, but for wave 0 at the centre of a disc or on a wall that floats.
struct RadialOperator {
  double stiffness = 1;
  std::vector<double> density;    ///< n at each node, and midway between them.
  std::vector<double> shielding;  ///< At each node.
  bool shields_wave_0 = true;
  bool inner_wall_floats = false;
};

/// The area of each node's cell, for one radian.
std::vector<double> cell_areas(const PolarGrid& grid);

/// Factorises n times the operator for each wave with LAPACK, and appends the factors to `tables`:
/// two arrays in the shape of a layer's spectrum.
void factorise_radial(const PolarGrid& grid, const RadialOperator& problem,
                      std::vector<double>& tables);

/// Applies those factors to each layer of a spectrum, which may hold only some of the waves.
struct SolveRadial {
  int radii = 0;
  int all_columns = 0;
  const double* areas = nullptr;
  const double* factors = nullptr;
  const double* factors_of_layer_0 = nullptr;
  int columns = 0;
  std::int64_t layer_step = 0;
  const double* from = nullptr;
  double* to = nullptr;  ///< May be `from`.

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t column) const {
    const double* lower = (layer == 0 ? factors_of_layer_0 : factors) + column;
    const double* inverse_pivot = lower + std::int64_t{radii} * all_columns;
    const std::int64_t first = layer * layer_step + column;
    const auto factor = [&](const double* table, int ring) {
      return fetch<Value>(table + std::int64_t{ring} * all_columns);
    };
    // A burst is loaded before any of it is stored, so that a GPU waits for memory less often.
    constexpr int burst = 8;
    Value recent{};
    for (int pass = 0; pass < 2; ++pass) {
      for (int done = 0; done < radii; done += burst) {
        const auto ring_at = [&](int step) {
          return pass == 0 ? done + step : radii - 1 - done - step;
        };
        Value own[burst];
        Value coupling[burst];
        VLASTA_UNROLL
        for (int step = 0; step < burst; ++step) {
          const int ring = ring_at(done + step < radii ? step : 0);
          const std::int64_t at = first + std::int64_t{ring} * columns;
          own[step] = pass == 0 ? areas[ring] * fetch<Value>(from + at)
                                : factor(inverse_pivot, ring) * fetch<Value>(to + at);
          // The first ring's factor is zero, and stands in for the one past the last.
          coupling[step] = factor(lower, pass == 0 ? ring : (ring + 1 < radii ? ring + 1 : 0));
        }
        VLASTA_UNROLL
        for (int step = 0; step < burst; ++step) {
          if (done + step >= radii) break;
          recent = own[step] - coupling[step] * recent;
          put(to + first + std::int64_t{ring_at(step)} * columns, recent);
        }
      }
    }
  }
};

}  // namespace vlasta::inline codelets
