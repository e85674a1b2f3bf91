#pragma once

#include <cmath>

#include "codelets/interpolation/stencil.hpp"
#include "codelets/irregular/line_shape.hpp"
#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

struct alignas(16) TwoValues {
  double first;
  double second;
};

/// A GPU keeps it in its first cache, while f streams past.
VLASTA_FORMULA TwoValues read_pair(const double* table, int index) {
  const TwoValues* address = reinterpret_cast<const TwoValues*>(table) + index;
#ifdef __CUDA_ARCH__
  TwoValues pair;
  asm("ld.global.nc.L1::evict_last.v2.f64 {%0, %1}, [%2];"
      : "=d"(pair.first), "=d"(pair.second)
      : "l"(address));
  return pair;
#else
  return *address;
#endif
}

/// The B-splines of one cell between uneven nodes, as polynomials in the fraction of the cell. The
/// outer two are single powers and the last but one completes their sum, which keeps this small.
template <int Taps>
struct Piece {
  static constexpr int size = 4 + (Taps - 3) * Taps;
  enum Entry { start, inverse_width, first_scale, last_scale, polynomials };
  double entry[size];

  /// `foot` is a position, or a vector of them.
  template <class Foot>
  VLASTA_FORMULA Stencil<Taps, Foot> weights_at(const Foot& foot) const {
    const Foot after = (foot - entry[start]) * entry[inverse_width];
    const Foot before = 1 - after;
    Foot rising = entry[last_scale] * after;
    Foot falling = entry[first_scale] * before;
    VLASTA_UNROLL
    for (int power = 1; power < Taps / 2; ++power) {
      rising = rising * (after * after);
      falling = falling * (before * before);
    }
    Stencil<Taps, Foot> stencil;
    stencil.weight[0] = falling;
    stencil.weight[Taps - 1] = rising;
    Foot rest = 1 - falling - rising;
    VLASTA_UNROLL
    for (int tap = 1; tap < Taps - 2; ++tap) {
      const double* terms = entry + polynomials + (tap - 1) * Taps;
      Foot weight = terms[Taps - 1] * after + terms[Taps - 2];
      VLASTA_UNROLL
      for (int power = Taps - 3; power >= 0; --power) weight = weight * after + terms[power];
      stencil.weight[tap] = weight;
      rest = rest - weight;
    }
    stencil.weight[Taps - 2] = rest;
    return stencil;
  }
};

/// How a line goes on past one of its ends, from the `terms` nodes next to it.
struct Closure {
  LineEnd kind = LineEnd::periodic;  ///< Never a mirror.
  int terms = 0;
  /// `bands` rows that turn values into the right-hand side of the band matrix, and then a row for
  /// each ghost coefficient, from the coefficients.
  int table_at = 0;
};

/// An irregular axis as kernels see it. Behind a mirror a line goes on with the values of the
/// opposite velocity, as far as a shift and a spline can reach, and indices count from there.
struct IrregularAxis {
  Interpolation scheme = Interpolation::spline3;
  bool uniform = true;
  int points = 0;
  Range kept;
  LineEnd ends[2] = {};
  Closure closures[2];
  /// The nodes at an absorbing wall that have weights of their own on a uniform axis.
  int rim = 0;
  SplineFactors spline;

  const double* tables = nullptr;
  int spline_at = 0;
  int nodes_at = 0;
  int weights_at = 0;
  int cuts_at = 0;
  int pieces_at = 0;
  int rows_at = 0;
  int bins_at = 0;
  int damping_at = 0;
  /// Shifts from this long on need no damping; 0 if none do.
  double damped_below = 0;
  int bins = 0;
  double first_bin = 0;
  double bins_a_cell = 0;
  bool is_cut[2] = {};

  VLASTA_FORMULA bool periodic() const { return ends[0] == LineEnd::periodic; }
  VLASTA_FORMULA bool has_walls() const { return ends[0] >= LineEnd::absorbing; }
  VLASTA_FORMULA bool absorbs() const {
    return ends[0] == LineEnd::absorbing || ends[1] == LineEnd::absorbing;
  }
  VLASTA_FORMULA bool has_mirrors() const { return kept.size() != points; }
  /// The node `depth` inwards from the low end, which is side 0, or the high one.
  VLASTA_FORMULA int from_end(int side, int depth) const {
    return side == 0 ? depth : points - 1 - depth;
  }
  VLASTA_FORMULA int from_wall(int side, int depth) const {
    return side == 0 ? kept.begin + depth : kept.end - 1 - depth;
  }
  VLASTA_FORMULA double weight(int index) const { return tables[weights_at + index - kept.begin]; }

  // The rest is for uneven nodes.

  /// From -1 to `points`.
  VLASTA_FORMULA double node(int index) const { return tables[nodes_at + 1 + index]; }
  /// Where the weights of the nodes before `index` end.
  VLASTA_FORMULA double cut(int index) const { return tables[cuts_at + index - kept.begin]; }
  VLASTA_FORMULA double period() const { return points; }
  /// What brings a foot within a period of a periodic line back onto it.
  VLASTA_FORMULA double turn_for(double foot) const {
    if (!periodic()) return 0;
    return foot < 0 ? period() : (foot < period() ? 0 : -period());
  }
  /// Where the interpolant is defined. An open line ends at the first zero outside.
  VLASTA_FORMULA Range cells() const {
    return {closures[0].kind == LineEnd::open ? -1 : 0,
            closures[1].kind == LineEnd::absorbing ? points - 1 : points};
  }

  /// The cell that holds `foot`, or the nearest. It is found quickly near `guess`.
  VLASTA_FORMULA int locate(double foot, int guess) const {
    Range range = cells();
    int cell = guess < range.begin ? range.begin : (guess < range.end ? guess : range.end - 1);
    for (int stride = 1; range.size() > 1; stride *= 2) {
      const double low = node(cell);
      const double high = node(cell + 1);
      if (foot >= low && foot < high) return cell;
      if (foot < low) {
        range.end = cell;
      } else {
        range.begin = cell + 1;
      }
      if (range.empty()) return cell;
      cell += foot < low ? -stride : stride;
      if (range.contains(cell)) continue;
      cell = (range.begin + range.end) / 2;
      stride = range.size();
    }
    return range.begin;
  }

  /// For a GPU, which must not search: the line is cut into even bins, and this gives the first
  /// node in that of `foot` and the cell before it. That node is NaN if the bin has several.
  VLASTA_FORMULA TwoValues bin_of(double foot) const {
    const double place = (foot - first_bin) * bins_a_cell;
    return read_pair(tables + bins_at, static_cast<int>(std::fmax(0, std::fmin(place, bins - 1))));
  }
  VLASTA_FORMULA int cell_in(const TwoValues& bin, double foot) const {
    const int cell = static_cast<int>(bin.second);
    return std::isnan(bin.first) ? locate(foot, cell) : cell + (foot >= bin.first ? 1 : 0);
  }

  /// The threads of a GPU each solve this many nodes of a long line.
  static constexpr int segment = 129;
  VLASTA_FORMULA int segments() const { return divide_up(points, +segment); }
  /// Where a copy of the factors holds a pair of a row's. Those read together lie together.
  VLASTA_FORMULA int row_slot(int row, int pair) const {
    const auto index = static_cast<unsigned>(row);
    return static_cast<int>((pair * segment + index % segment) * segments() + index / segment);
  }

  /// Stored in pairs, cell beside cell, so that the threads of a GPU read them together.
  template <int Taps>
  VLASTA_FORMULA Piece<Taps> piece(int cell) const {
    Piece<Taps> piece;
    VLASTA_UNROLL
    for (int index = 0; index < Piece<Taps>::size; index += 2) {
      const TwoValues pair = read_pair(tables + pieces_at, index / 2 * (points + 1) + 1 + cell);
      piece.entry[index] = pair.first;
      piece.entry[index + 1] = pair.second;
    }
    return piece;
  }

  /// With its offset counted from node 0.
  template <int Taps, class Foot>
  VLASTA_FORMULA Stencil<Taps, Foot> stencil_in(int cell, const Foot& foot) const {
    Stencil<Taps, Foot> stencil = piece<Taps>(cell).weights_at(foot);
    stencil.offset = cell - (Taps / 2 - 1);
    return stencil;
  }
};

}  // namespace vlasta::inline codelets
