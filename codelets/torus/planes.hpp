#pragma once

#include "codelets/interpolation/weight_polynomials.hpp"
#include "codelets/polar/plane_sweep.hpp"
#include "codelets/torus/feet.hpp"

namespace vlasta::inline codelets {

/// Finds the feet of some planes of a tile, and interpolates there. A row is a band of the rows of
/// one plane. Velocities count fastest among the planes, as the groups of a PlaneSweep do.
struct GatherTorus {
  static constexpr bool may_repeat = true;
  /// A stencil's rows are then mostly in the first cache.
  static constexpr int band = 8;
  /// What may be read before and after the coefficients.
  static constexpr int slack = 16;
  /// Shear takes turbulence to the shortest radial waves, which would grow unless they were damped.
  static constexpr double radial_damping = 2;

  TorusGrid torus;
  TorusMotion motion;
  WeightPolynomials radial_weights;
  WeightPolynomials poloidal_weights;
  double dt;
  Range layers;
  Range velocities;
  PlaneSweep::Layout layout;
  const double* coefficients;  ///< Those of the first node.
  double* f;
  std::int64_t plane_step;

  VLASTA_FORMULA int bands() const { return divide_up(torus.grid.angles, band); }

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const PolarGrid& grid = torus.grid;
    const int group = static_cast<int>(line) / bands();
    const int first = static_cast<int>(line) % bands() * band;
    const int layer = group / velocities.size();
    const int plane = group % velocities.size();
    const auto ring = static_cast<int>(column);
    const PlaneFeetOfRing<Value> feet(torus, ring, torus.v(velocities.begin + plane), dt);
    const PlaneFlow flow{grid, motion.of(radial_motion, layers.begin + layer), motion.part_step()};
    double* target = f + plane * plane_step + layer * grid.plane() + ring;
    const int end = std::min(first + band, grid.angles);
    in_two_stages<Value>(
        {first, end}, [&](int row) { return feet(flow, row); },
        [&](int row, const PairOf<Value>& foot) {
          put(target + std::int64_t{row} * grid.radii,
              interpolate<Value>(coefficients + layout.at(group, 0), ring, row, foot));
        });
  }

 private:
  template <class Value>
  VLASTA_FORMULA Value interpolate(const double* own, int ring, int row,
                                   const PairOf<Value>& foot) const {
    // The first node beyond a wall has the equilibrium, as have all further out.
    const auto rings = counting_from<Value>(ring);
    const Value radial = within<Value>(foot.radial, -1 - rings, 1.0 * torus.grid.radii - rings);
    const Value poloidal = within_ends(foot.poloidal, -0x1p29, 0x1p29);
    const Value outwards = rounded_down(radial);
    const Value round = rounded_down(poloidal);
    Value across[WeightPolynomials::taps];
    Value around[WeightPolynomials::taps];
    radial_weights.weigh<Value>(radial - outwards, across);
    poloidal_weights.weigh<Value>(poloidal - round, around);
    Value result[1];
    by_offsets<Value>(round * 0x1p15 + outwards, result, [&](int lane, Value(&value)[1]) {
      const double* first = own +
                            layout.at(0, wrap(row + whole_in(round, lane) - 2, torus.grid.angles)) +
                            (ring + whole_in(outwards, lane) - 2);
      value[0] = weighted_sum(around, [&](int down) {
        return weighted_sum(
            across, [&](int tap) { return fetch<Value>(first + down * layout.pitch + tap); });
      });
    });
    return result[0];
  }
};

}  // namespace vlasta::inline codelets
