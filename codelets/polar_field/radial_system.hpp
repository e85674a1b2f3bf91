#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codelets/common/lanes.hpp"
#include "codelets/common/line_teams.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/polar/nodes.hpp"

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
/// what couples each ring to the last, then 0, and the inverse pivots in the shape of a layer's
/// spectrum.
void factorise_radial(const PolarGrid& grid, const RadialOperator& problem,
                      std::vector<double>& tables);

/// Applies those factors to each layer of a spectrum, which may hold only some of the waves.
struct SolveRadial {
  int radii = 0;
  int all_columns = 0;
  const double* areas = nullptr;
  const double* factors = nullptr;
  const double* factors_of_layer_0 = nullptr;
  int first_column = 0;
  int columns = 0;
  std::int64_t layer_step = 0;
  const double* from = nullptr;
  double* to = nullptr;  ///< May be `from`.

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t column, Team team = {}) const {
    const Range rings = team.segment(radii);
    double* solution = to + layer * layer_step + column;
    for (int pass = 0; pass < 2; ++pass) {
      Value recent{};
      if constexpr (Team::has_segments) {
        Link link;
        walk<Value>(layer, column, rings, pass == 1, [&](int, double own, double coupling) {
          link = Link{-coupling, own}.after(link);
        });
        recent = team.carry(link, pass == 1);
      }
      walk<Value>(layer, column, rings, pass == 1,
                  [&](int ring, const Value& own, const Value& coupling) {
                    recent = own - coupling * recent;
                    put(solution + std::int64_t{ring} * columns, recent);
                  });
    }
  }

 private:
  /// Calls `visit(ring, own, coupling)` with the terms of the elimination, or of the substitution.
  template <class Value, class Visit>
  VLASTA_FORMULA void walk(std::int64_t layer, std::int64_t column, Range rings, bool backwards,
                           const Visit& visit) const {
    const double* couplings = layer == 0 ? factors_of_layer_0 : factors;
    const double* inverse_pivots = couplings + radii + 1 + first_column + column;
    const auto pivot_at = [&](int ring) {
      return inverse_pivots + std::int64_t{ring} * all_columns;
    };
    // A burst is loaded before any of it is stored, so that a GPU waits for memory less often.
    constexpr int burst = 8;
    for (int done = 0; done < rings.size(); done += burst) {
      const auto ring_at = [&](int step) {
        return backwards ? rings.end - 1 - done - step : rings.begin + done + step;
      };
      Value own[burst];
      Value coupling[burst];
      VLASTA_UNROLL
      for (int step = 0; step < burst; ++step) {
        const int ring = ring_at(done + step < rings.size() ? step : 0);
        const std::int64_t at = layer * layer_step + column + std::int64_t{ring} * columns;
        if (!backwards) foresee<Value>(pivot_at(ring + 3 * burst));
        if (!backwards) foresee<Value>(to + at + 3L * burst * columns);
        const auto pivot = fetch<Value>(pivot_at(backwards || ring == 0 ? ring : ring - 1));
        own[step] =
            backwards ? pivot * fetch<Value>(to + at) : areas[ring] * fetch<Value>(from + at);
        coupling[step] = couplings[backwards ? ring + 1 : ring] * pivot;
      }
      VLASTA_UNROLL
      for (int step = 0; step < burst; ++step) {
        if (done + step >= rings.size()) break;
        visit(ring_at(step), own[step], coupling[step]);
      }
    }
  }
};

}  // namespace vlasta::inline codelets
