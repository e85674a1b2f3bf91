#pragma once

#include <utility>

#include "codelets/common/portable.hpp"
#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

/// One of the two passes of a solve, a node at a time.
template <int Bands, class Value>
struct SplineRecurrence {
  using Row = SplineRowOf<ScalarOf<Value>>;

  /// The last results, before any pivot, with the latest first.
  Value recent[Bands] = {};

  static VLASTA_FORMULA Value over_pivot(const Value& value, const Row& row) {
    if constexpr (std::is_same_v<ScalarOf<Value>, float>) {
      return row.inverse_pivot * value + row.pivot_rest * value;
    } else {
      return row.inverse_pivot * value;
    }
  }
  VLASTA_FORMULA Value forwards(const Value& value, const Row& row) {
    return over_pivot(advance(value, row.lower), row);
  }
  VLASTA_FORMULA Value backwards(const Value& value, const Row& row) {
    return advance(value, row.upper);
  }

  VLASTA_FORMULA Value advance(Value value, const ScalarOf<Value>* factors) {
    VLASTA_UNROLL
    for (int band = Bands - 1; band >= 0; --band) value = value - factors[band] * recent[band];
    VLASTA_UNROLL
    for (int band = Bands - 1; band > 0; --band) recent[band] = recent[band - 1];
    return recent[0] = value;
  }
};

/// Applies spline factors to a line in place. A Line has `Value get(int)`, `set(int, Value)` and a
/// constant `burst`: how many values to load before the first is used. `after_burst()` is its to
/// use. The factors have the precision of the Value. A Line with `row(int)` has its own copy of
/// them.
template <int Bands, class Line>
class SplineSolver {
 public:
  using Value = decltype(std::declval<Line>().get(0));
  using Real = ScalarOf<Value>;
  using Row = SplineRowOf<Real>;

  VLASTA_FORMULA SplineSolver(const SplineFactors& factors, Line& line)
      : factors_(factors), line_(line) {}

  VLASTA_FORMULA void solve() {
    eliminate({0, factors_.band_rows});
    finish();
  }

  /// All that follows the elimination.
  VLASTA_FORMULA void finish() {
    solve_border();
    store_border();
    restart();
    substitute({0, factors_.band_rows});
  }

  // The stages are public so that several threads can share a line. Each then runs through the
  // `spline_reach` rows before its own without storing, which recovers the recurrence's state.

  VLASTA_FORMULA void restart() { pass_ = {}; }

  VLASTA_FORMULA void eliminate(Range rows, bool stores = true) {
    stores_ = stores;
    walk<1>(rows, [&](Value value, const Row& row, bool /*steady*/) {
      return pass_.forwards(value, row);
    });
  }

  /// After the elimination.
  VLASTA_FORMULA void solve_border() {
    if (factors_.border_rows() == 0) return;
    Value rest[Bands];
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) {
      rest[band] = band < factors_.border_rows() ? line_.get(factors_.band_rows + band) : Value{};
    }
    const auto couple = [&](Range rows, const Row* table) {
      run<1, false>(rows, [&](Value value, int index) {
        VLASTA_UNROLL
        for (int band = 0; band < Bands; ++band)
          rest[band] = rest[band] - table[index].coupling[band] * value;
        return value;
      });
    };
    // Even where no row is steady, only those within reach of the start and the last are coupled.
    const int head = std::min(factors_.band_rows, spline_reach(Bands) + 8);
    const Range uncoupled = factors_.steady.empty()
                                ? Range{head, std::max(head, factors_.band_rows - Bands)}
                                : factors_.steady;
    couple({0, uncoupled.begin}, factors_.rows<Real>());
    couple({uncoupled.end, factors_.band_rows}, factors_.rows<Real>() - factors_.rows_left_out());
    VLASTA_UNROLL
    for (int row = 0; row < Bands; ++row) {
      VLASTA_UNROLL
      for (int band = 0; band < Bands; ++band) {
        border_[row] =
            border_[row] + static_cast<Real>(factors_.inverse_schur[row][band]) * rest[band];
      }
    }
  }

  VLASTA_FORMULA void store_border() {
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) {
      if (band < factors_.border_rows()) line_.set(factors_.band_rows + band, border_[band]);
    }
  }

  VLASTA_FORMULA void substitute(Range rows, bool stores = true) {
    stores_ = stores;
    walk<-1>(rows, [&](Value value, const Row& row, bool steady) {
      VLASTA_UNROLL
      for (int band = 0; band < Bands; ++band) {
        if (!steady) value = value - row.border[band] * border_[band];
      }
      return pass_.backwards(value, row);
    });
  }

 private:
  template <int Direction, class Recurrence>
  VLASTA_FORMULA void walk(Range rows, const Recurrence& recurrence) {
    const Range head = rows.overlap({0, factors_.steady.begin});
    const Range middle = rows.overlap(factors_.steady);
    const Range tail = rows.overlap({factors_.steady.end, factors_.band_rows});
    const auto run_tabulated = [&](bool is_head) {
      const Row* table = factors_.rows<Real>() - (is_head ? 0 : factors_.rows_left_out());
      run<Direction>(is_head ? head : tail, [&](Value value, int index) {
        if constexpr (requires { line_.row(index); }) {
          return recurrence(value, line_.row(index), false);
        } else {
          return recurrence(value, table[index], false);
        }
      });
    };
    run_tabulated(Direction > 0);
    if (!middle.empty()) {
      const Row row = factors_.rows<Real>()[factors_.steady.begin];
      run<Direction>(middle, [&](Value value, int) { return recurrence(value, row, true); });
    }
    run_tabulated(Direction < 0);
  }

  template <int Direction, bool Writes = true, class Step>
  VLASTA_FORMULA void run(Range rows, const Step& step) {
    int index = Direction > 0 ? rows.begin : rows.end - 1;
    int left = rows.size();
    for (; left >= Line::burst; left -= Line::burst, index += Direction * Line::burst) {
      run_burst<Direction, Writes, Line::burst>(index, step);
      if (Writes) line_.after_burst();
    }
    if constexpr (Line::burst > 1) {
      for (; left > 0; --left, index += Direction) run_burst<Direction, Writes, 1>(index, step);
    }
  }

  template <int Direction, bool Writes, int Count, class Step>
  VLASTA_FORMULA void run_burst(int first, const Step& step) {
    Value values[Count];
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index)
      values[index] = line_.get(first + Direction * index);
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) {
      values[index] = step(values[index], first + Direction * index);
    }
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) {
      if (Writes && stores_) line_.set(first + Direction * index, values[index]);
    }
  }

  const SplineFactors& factors_;
  Line& line_;
  bool stores_ = true;
  SplineRecurrence<Bands, Value> pass_;
  Value border_[Bands] = {};
};

}  // namespace vlasta::inline codelets
