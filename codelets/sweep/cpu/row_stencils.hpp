#pragma once

#include <utility>

#include "codelets/common/simd.hpp"
#include "codelets/interpolation/stencil.hpp"
#include "codelets/reduction/moments_cpu.hpp"
#include "codelets/sweep/cpu/lookahead.hpp"

namespace vlasta::inline codelets {

// One periodic stencil for all the values of some rows, along them or across them.

/// Rows that are `pitch` apart in scratch.
template <class Real>
struct ScratchRows {
  Real* first;
  std::ptrdiff_t pitch;
  Real* operator[](int row) const { return first + row * pitch; }
};

/// The stencil on the values from `window` on. With 64-byte vectors every load would cross a cache
/// line, so their taps come from shuffles.
template <class Vector, int Taps, class Real>
Vector apply_along(const Stencil<Taps, Real>& stencil, const Real* window) {
  constexpr int lanes = lanes_of<Vector>;
  Vector taps[Taps];
  const auto make_tap = [&]<int Tap, int... Lane>(std::integer_sequence<int, Lane...>) {
    if constexpr (lanes < widest_vector<Real> || Tap % lanes == 0) {
      taps[Tap] = load<Vector>(window + Tap);
    } else {
      const Real* first = window + Tap - Tap % lanes;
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

/// Shorter rows would be mostly seam.
template <class Real>
inline constexpr int shortest_seamed_row = 4 * widest_vector<Real>;

/// Repeats each of a few rows as far as its stencils reach, and only then shifts them, since a load
/// that straddles recent stores would stall.
template <int Taps, class Real>
void shift_along_short_rows(const Stencil<Taps, Real>& shift, const Line<Real>& source, int rows,
                            int length, ScratchRows<Real> target, Lookahead<Real>& shared) {
  with_simd<Real>([=, &shared]<class Vector>() {
    constexpr int lanes = lanes_of<Vector>;
    constexpr int at_once = 8;
    constexpr int margin = shortest_seamed_row<Real>;
    const Stencil<Taps, Real> stencil = shift;
    const int start = wrap(stencil.offset, length);
    const int reach = round_up(length, lanes) + Taps - 1;
    Lookahead<Real> ahead = shared;
    alignas(64) Real repeated[at_once][3 * margin + 3 * widest_vector<Real>];
    for (int first = 0; first < rows; first += at_once) {
      const int count = std::min(at_once, rows - first);
      for (int row = 0; row < count; ++row) {
        const Real* values = source[first + row];
        const auto repeat = [&]<class Value>(int x) {
          const auto piece = load<Value>(values + x);
          for (int at = x - start; at < reach; at += length)
            store(repeated[row] + margin + at, piece);
        };
        for (int x = 0; length < lanes && x < length; ++x) repeat.template operator()<Real>(x);
        for (int x = 0; length >= lanes && x < length; x += lanes)
          repeat.template operator()<Vector>(std::min(x, length - lanes));
      }
      for (int row = 0; row < count; ++row) {
        for (int x = 0; x < length; x += lanes)
          store(target[first + row] + x, apply_along<Vector>(stencil, repeated[row] + margin + x));
        ahead.cover(length);
      }
    }
    shared = ahead;
  });
}

/// Reads past the end of a row come from a copy of the values around its seam.
template <int Taps, int Unroll, class Real>
void shift_along_rows(const Stencil<Taps, Real>& shift, const Line<Real>& source, int rows,
                      int length, ScratchRows<Real> target, Lookahead<Real>& shared) {
  with_simd<Real>([=, &shared]<class Vector>() {
    constexpr int lanes = lanes_of<Vector>;
    constexpr int span = round_up(lanes + Taps - 1, lanes);
    const Stencil<Taps, Real> stencil = shift;
    const int start = wrap(stencil.offset, length);
    Lookahead<Real> ahead = shared;
    const auto produce = [&]<int Count>(int first_row) {
      const Real* values[Count];
      alignas(64) Real seams[Count][2 * span];
      VLASTA_UNROLL
      for (int row = 0; row < Count; ++row) {
        values[row] = source[first_row + row];
        VLASTA_UNROLL
        for (int at = 0; at < span; at += lanes) {
          store(seams[row] + at, load<Vector>(values[row] + length - span + at));
          store(seams[row] + span + at, load<Vector>(values[row] + at));
        }
      }
      Real* out = target[first_row];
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
        from = from + lanes < length ? from + lanes : from + lanes - length;
        ahead.cover(Count * lanes);
      }
    };
    in_batches<Unroll>(rows, produce);
    shared = ahead;
  });
}

/// Where shifted rows go: into scratch, or back into f with their moments.
template <class Real>
struct Destination {
  Line<Real> rows;
  double* moments = nullptr;
  int points = 0;
  int first_point = 0;
  int point_step = 0;
  const Displacement* velocities = nullptr;
  int item = 0;
};

template <int Taps, int Unroll, class Real>
void shift_across_rows(const Stencil<Taps, Real>& shift, ScratchRows<Real> source, int rows,
                       int length, const Destination<Real>& destination, Lookahead<Real>& shared) {
  with_simd<Real>([=, &shared]<class Vector>() {
    const Stencil<Taps, Real> stencil = shift;
    const Destination<Real> to = destination;
    Lookahead<Real> ahead = shared;
    MomentsAdder<Vector> adder(to.moments, to.points);
    const auto produce = [&]<int Count>(int first_row) {
      const Real* in[Count + Taps - 1];
      VLASTA_UNROLL
      for (int row = 0; row < Count + Taps - 1; ++row) {
        in[row] = source[wrap(first_row + stencil.offset + row, rows)];
      }
      Real* out[Count];
      VLASTA_UNROLL
      for (int row = 0; row < Count; ++row) out[row] = to.rows[first_row + row];
      // The first `repeated` lanes have been counted before.
      const auto produce_at = [&]<class Value>(int x, auto... repeated) {
        Value results[Count];
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          results[row] = stencil.apply([&](int tap) { return load<Value>(in[row + tap] + x); });
        }
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          store(out[row] + x, results[row]);
          if (to.moments == nullptr) continue;
          adder.add(to.first_point + (first_row + row) * to.point_step + x, results[row],
                    repeated...);
        }
      };
      int x = 0;
      for (; x + lanes_of<Vector> <= length; x += lanes_of<Vector>) {
        produce_at.template operator()<Vector>(x);
        ahead.cover(Count * lanes_of<Vector>);
      }
      if (x > 0 && x < length)
        return produce_at.template operator()<Vector>(length - lanes_of<Vector>,
                                                      x + lanes_of<Vector> - length);
      if constexpr (std::is_same_v<Real, float>) {
        using Half = typename VectorOf<lanes_of<Vector> / 2, Real>::Type;
        for (; x + lanes_of<Half> <= length; x += lanes_of<Half>)
          produce_at.template operator()<Half>(x);
      }
      for (; x < length; ++x) produce_at.template operator()<Real>(x);
    };
    in_batches<Unroll>(rows, produce);
    shared = ahead;
    if (to.moments == nullptr) return;
    adder.weigh(*to.velocities, to.item);
    adder.finish();
  });
}

}  // namespace vlasta::inline codelets
