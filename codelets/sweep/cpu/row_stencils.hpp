#pragma once

#include <utility>

#include "codelets/common/simd.hpp"
#include "codelets/interpolation/stencil.hpp"
#include "codelets/reduction/moments_cpu.hpp"
#include "codelets/sweep/cpu/lookahead.hpp"

namespace vlasta {

// One periodic stencil for all the values of some rows, along them or across them.

inline constexpr int widest_vector = 8;

/// Rows that are `pitch` apart in scratch.
struct Rows {
  double* first;
  std::ptrdiff_t pitch;
  double* operator[](int row) const { return first + row * pitch; }
};

/// The stencil on the values from `window` on. With 64-byte vectors every load would cross a cache
/// line, so their taps come from shuffles.
template <class Vector, int Taps>
Vector apply_along(const Stencil<Taps>& stencil, const double* window) {
  constexpr int lanes = lanes_of<Vector>;
  Vector taps[Taps];
  const auto make_tap = [&]<int Tap, int... Lane>(std::integer_sequence<int, Lane...>) {
    if constexpr (lanes < widest_vector || Tap % lanes == 0) {
      taps[Tap] = load<Vector>(window + Tap);
    } else {
      const double* first = window + Tap - Tap % lanes;
      taps[Tap] = __builtin_shufflevector(load<Vector>(first), load<Vector>(first + lanes),
                                          (Tap % lanes + Lane)...);
    }
  };
  [&]<int... Tap>(std::integer_sequence<int, Tap...>) {
    (make_tap.template operator()<Tap>(std::make_integer_sequence<int, lanes>{}), ...);
  }
  (std::make_integer_sequence<int, Taps>{});
  return stencil.apply([&](int tap) { return taps[tap]; });
}

/// Reads past the end of a row come from a copy of the values around its seam.
template <int Taps, int Unroll>
void shift_along_rows(const Stencil<Taps>& shift, const Line& source, int rows, int length,
                      Rows target, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    constexpr int lanes = lanes_of<Vector>;
    constexpr int span = round_up(lanes + Taps - 1, lanes);
    const Stencil<Taps> stencil = shift;
    const int start = wrap(stencil.offset, length);
    const int step = lanes % length;
    Lookahead ahead = shared;
    const auto produce = [&]<int Count>(int first_row) {
      const double* values[Count];
      alignas(64) double seams[Count][2 * span];
      VLASTA_UNROLL
      for (int row = 0; row < Count; ++row) {
        values[row] = source[first_row + row];
        if (length >= span) {
          VLASTA_UNROLL
          for (int at = 0; at < span; at += lanes) {
            store(seams[row] + at, load<Vector>(values[row] + length - span + at));
            store(seams[row] + span + at, load<Vector>(values[row] + at));
          }
        }
        for (int at = 0; length < span && at < 2 * span; ++at)
          seams[row][at] = values[row][wrap(at - span, length)];
      }
      double* out = target[first_row];
      for (int x = 0, from = start; x < length; x += lanes) {
        const auto shift_from = [&](const auto& window) {
          Vector results[Count];
          VLASTA_UNROLL
          for (int row = 0; row < Count; ++row)
            results[row] = apply_along<Vector>(stencil, window(row));
          VLASTA_UNROLL
          for (int row = 0; row < Count; ++row) store(out + row * target.pitch + x, results[row]);
        };
        if (from + span <= length) {
          shift_from([&](int row) { return values[row] + from; });
        } else {
          shift_from([&](int row) { return seams[row] + span + from - length; });
        }
        from = from + step < length ? from + step : from + step - length;
        ahead.cover(Count * lanes);
      }
    };
    in_batches<Unroll>(rows, produce);
    shared = ahead;
  });
}

/// Where shifted rows go: into scratch, or back into f with their moments.
struct Destination {
  Line rows;
  double* moments = nullptr;
  int points = 0;
  int first_point = 0;
  int point_step = 0;
  const Displacement* velocities = nullptr;
  int item = 0;
};

template <int Taps, int Unroll>
void shift_across_rows(const Stencil<Taps>& shift, Rows source, int rows, int length,
                       const Destination& destination, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    const Stencil<Taps> stencil = shift;
    const Destination to = destination;
    Lookahead ahead = shared;
    MomentsAdder<Vector> adder(to.moments, to.points);
    const auto produce = [&]<int Count>(int first_row) {
      const double* in[Count + Taps - 1];
      VLASTA_UNROLL
      for (int row = 0; row < Count + Taps - 1; ++row) {
        in[row] = source[wrap(first_row + stencil.offset + row, rows)];
      }
      double* out[Count];
      VLASTA_UNROLL
      for (int row = 0; row < Count; ++row) out[row] = to.rows[first_row + row];
      const auto produce_at = [&]<class Value>(int x) {
        Value results[Count];
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          results[row] = stencil.apply([&](int tap) { return load<Value>(in[row + tap] + x); });
        }
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          store(out[row] + x, results[row]);
          if (to.moments == nullptr) continue;
          adder.add(to.first_point + (first_row + row) * to.point_step + x, results[row]);
        }
      };
      int x = 0;
      for (; x + lanes_of<Vector> <= length; x += lanes_of<Vector>) {
        produce_at.template operator()<Vector>(x);
        ahead.cover(Count * lanes_of<Vector>);
      }
      for (; x < length; ++x) produce_at.template operator()<double>(x);
    };
    in_batches<Unroll>(rows, produce);
    shared = ahead;
    if (to.moments == nullptr) return;
    adder.weigh(*to.velocities, to.item);
    adder.finish();
  });
}

}  // namespace vlasta
