#include "codelets/sweep/cpu/long_rows.hpp"

#include <algorithm>

#include "codelets/sweep/cpu/line_block.hpp"
#include "codelets/sweep/cpu/row_stencils.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int window_size = 4096;

/// A window is shifted as a periodic row of its own, and its spoilt ends are dropped.
template <class Real>
class WindowedDrift {
 public:
  WindowedDrift(const Sweep& sweep, const StripOf<Real>& strip, double* moments, Scratch scratch)
      : sweep_(sweep),
        strip_(strip),
        moments_(moments),
        of_window_(narrowed(sweep)),
        block_(of_window_, scratch),
        forecast_(scratch),
        window_(scratch.take<Real>(window_size)),
        shifted_(scratch.take<Real>(window_size + 2 * margin)),
        round_the_end_(scratch.take<Real>(strip.points() / 2 + window_size)) {}

  /// It walks the way that the feet lie, and reads a window ahead. So all that it reads after
  /// overwriting it lies round the end of the row, and is saved first.
  template <int Taps>
  void shift(int item) {
    const int points = strip_.points();
    auto stencil = sweep_.axes[0].template stencil<Taps, Real>(sweep_.scheme,
                                                               sweep_.displacement.cells(0, item));
    const int offset = wrap(std::exchange(stencil.offset, 0) + points / 2, points) - points / 2;
    const bool walks_up = offset >= 0;
    const int count = divide_up(points, kept);
    const auto nodes_of = [&](int turn) {
      const int first = (walks_up ? turn : count - 1 - turn) * kept;
      return Range{first, std::min(first + kept, points)};
    };
    const auto feet_of = [&](int turn) {
      const Range nodes = nodes_of(turn);
      return Range{nodes.begin + offset - margin, nodes.end + offset + margin + max_taps};
    };
    const Range saved =
        walks_up ? Range{points, feet_of(count - 1).end} : Range{feet_of(count - 1).begin, 0};
    const auto read = [&](Range feet, Real* to) {
      for_each_piece(feet, item, [&](const Real* values, Range piece) {
        std::copy_n(values, piece.size(), to + piece.begin - feet.begin);
      });
    };
    const auto load_window = [&](Range feet) {
      const Range old = feet.overlap(saved);
      if (old.empty()) return read(feet, window_);
      read({feet.begin, old.begin}, window_);
      std::copy_n(round_the_end_ + old.begin - saved.begin, old.size(),
                  window_ + old.begin - feet.begin);
      read({old.end, feet.end}, window_ + old.end - feet.begin);
    };
    read(saved, round_the_end_);
    std::fill_n(window_, window_size, Real{});
    load_window(feet_of(0));
    for (int turn = 0; turn < count; ++turn) {
      if (turn + 1 < count) foresee(feet_of(turn + 1), item);
      const bool solves = sweep_.solves_splines();
      shift_along_rows<Taps, 1>(stencil, Line<Real>{&window_}, 1, window_size,
                                {shifted_ + (solves ? margin : 0), 0}, block_.ahead);
      if (solves) block_.solve_long_row(shifted_);
      if (turn + 1 < count) load_window(feet_of(turn + 1));
      write(nodes_of(turn), item);
    }
  }

 private:
  static constexpr int margin = LineBlock<Real>::row_margin;
  static constexpr int kept = window_size - 2 * margin - round_up(max_taps, lane_block);

  static Sweep narrowed(Sweep sweep) {
    sweep.axes[0].points = window_size;
    return sweep;
  }

  /// Calls `visit(values, piece)` for each piece of `nodes` in one tile. They may wrap round.
  template <class Visit>
  void for_each_piece(Range nodes, int item, const Visit& visit) const {
    for (int first = nodes.begin; first < nodes.end;) {
      const int point = wrap(first, strip_.points());
      const int end =
          std::min(nodes.end, first + strip_.first_point[strip_.tile_of(point) + 1] - point);
      visit(strip_.at(point) + item * strip_.item_step, Range{first, end});
      first = end;
    }
  }

  void foresee(Range feet, int item) {
    for_each_piece(feet, item, [&](Real* values, Range piece) {
      forecast_.add(Line<Real>{&values}, 1, piece.size());
    });
    block_.ahead = forecast_.take(block_.passes_a_line() + (sweep_.solves_splines() ? 1 : -1));
  }

  void write(Range nodes, int item) {
    for_each_piece(nodes, item, [&](Real* values, Range piece) {
      shift_across_rows<1, 1, Real>(
          {0, {1}}, {shifted_ + margin + piece.begin - nodes.begin, 0}, 1, piece.size(),
          {{&values}, moments_, strip_.points(), piece.begin, 0, &sweep_.displacement, item},
          block_.ahead);
    });
  }

  const Sweep& sweep_;
  const StripOf<Real>& strip_;
  double* moments_;
  Sweep of_window_;
  LineBlock<Real> block_;
  Forecast<Real> forecast_;
  Real* window_;
  Real* shifted_;
  Real* round_the_end_;
};

}  // namespace

bool drifts_long_rows(const Sweep& sweep) {
  return sweep.dimensions == 1 && sweep.points() >= 4 * window_size &&
         !sweep.irregular.weights.any();
}

template <class Real>
void drift_long_rows(const Sweep& sweep, const StripOf<Real>& strip, double* moments,
                     Scratch scratch) {
  WindowedDrift<Real> drift(sweep, strip, moments, scratch);
  with_taps(sweep.scheme, [&]<int Taps>() {
    for (int item = 0; item < strip.batch; ++item) drift.template shift<Taps>(item);
  });
}

template void drift_long_rows(const Sweep&, const StripOf<double>&, double*, Scratch);
template void drift_long_rows(const Sweep&, const StripOf<float>&, double*, Scratch);

}  // namespace vlasta::inline codelets
