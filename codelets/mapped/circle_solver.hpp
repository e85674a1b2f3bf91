#pragma once

#include <concepts>

#include "codelets/mapped/disc_map.hpp"
#include "codelets/mapped/layout.hpp"

namespace vlasta::inline codelets {

// The mean of a mapped disc's matrix over theta is that of a circle: a banded system in r for each
// wave. The rings are eliminated from the wall inwards, down to the first two. Those hold only the
// three unknowns of the pole, which couple the waves.

/// Where the factors of that solve lie.
struct CircleFactors {
  static constexpr int pole_unknowns = 3;
  RingLayout layout;
  const double* tables = nullptr;

  /// The inverse of a pivot of Cholesky's factor, or its coupling to the ring so far `out`.
  VLASTA_FORMULA std::int64_t factor_at(int ring, int out) const {
    return (std::int64_t{ring + RingLayout::reach} * 4 + out) * layout.wave_pitch;
  }
  /// The spectra of a function of the pole on the first two rings, and after those of all three,
  /// the weights that give its amplitude.
  VLASTA_FORMULA std::int64_t pole_at(int function, int ring) const {
    return factor_at(layout.rings, 2 * function + ring);
  }
  std::size_t size() const { return pole_at(2 * pole_unknowns, 0); }

  /// Into zeros, by LAPACK.
  void factorise(const DiscMap& map, const double* matrix, double* target) const;
};

/// Takes a spectrum from the wall to the pole, or `Outwards` back. What is left of the first two
/// rings waits in two more.
template <bool Outwards>
struct WalkRings {
  CircleFactors factors;
  int first_column;
  const double* pole;  ///< The amplitudes, for the way out.
  const double* load;  ///< What is added first, on the way in.
  double* spectrum;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    const int rings = factors.layout.rings;
    const std::int64_t pitch = factors.layout.wave_pitch;
    const std::int64_t column = first_column + index;
    const auto table = [&](std::int64_t at) { return fetch<Value>(factors.tables + at + column); };
    Value recent[RingLayout::reach] = {};
    for (int ring = 0; Outwards && ring < 2; ++ring) {
      for (int function = 0; function < CircleFactors::pole_unknowns; ++function)
        recent[1 - ring] += pole[function] * table(factors.pole_at(function, ring));
      put(spectrum + ring * pitch + column, recent[1 - ring]);
    }
    // A burst is loaded before any of it is stored, so that a GPU waits for memory less often.
    constexpr int burst = doubles_in<Value> == 1 ? 12 : 1;
    const int count = Outwards ? rings - 2 : rings;
    for (int done = 0; done < count; done += burst) {
      const auto ring_at = [&](int step) {
        return Outwards ? 2 + done + step : rings - 1 - done - step;
      };
      Value terms[burst][4];
      VLASTA_UNROLL
      for (int step = 0; step < burst; ++step) {
        const int ring = ring_at(done + step < count ? step : 0);
        const Value inverse = table(factors.factor_at(ring, 0));
        terms[step][0] = fetch<Value>(spectrum + ring * pitch + column);
        if (!Outwards) terms[step][0] += fetch<Value>(load + ring * pitch + column);
        terms[step][0] *= inverse;
        VLASTA_UNROLL
        for (int out = 1; out < 4; ++out)
          terms[step][out] = inverse * table(factors.factor_at(Outwards ? ring - out : ring, out));
      }
      VLASTA_UNROLL
      for (int step = 0; step < burst; ++step) {
        if (done + step >= count) break;
        const Value* own = terms[step];
        const Value value = own[0] - own[3] * recent[2] - own[2] * recent[1] - own[1] * recent[0];
        recent[2] = recent[1];
        recent[1] = recent[0];
        recent[0] = value;
        const int ring = ring_at(step);
        put(spectrum + (ring < 2 ? rings + ring : ring) * pitch + column, value);
      }
    }
  }
};

struct SolvePole {
  CircleFactors factors;
  const double* spectrum;
  double* pole;

  template <std::same_as<double> Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t function,
                                 Team team = {}) const {
    const RingLayout& layout = factors.layout;
    const Range columns = team.segment(layout.columns);
    const double* weights =
        factors.tables +
        factors.pole_at(CircleFactors::pole_unknowns + static_cast<int>(function), 0);
    const double* left = spectrum + std::int64_t{layout.rings} * layout.wave_pitch;
    double sum = 0;
    for (int column = columns.begin; column < columns.end; ++column)
      sum += weights[column] * left[column] +
             weights[layout.wave_pitch + column] * left[layout.wave_pitch + column];
    sum = team.sum(sum);
    if (team.leads()) pole[function] = sum;
  }
};

}  // namespace vlasta::inline codelets
