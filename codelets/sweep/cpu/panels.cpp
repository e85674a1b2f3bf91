#include <algorithm>
#include <array>
#include <numeric>

#include "codelets/sweep/cpu/local_kick.hpp"
#include "codelets/sweep/cpu/passes.hpp"
#include "codelets/sweep/irregular/block.hpp"

namespace vlasta::inline codelets {
namespace {

template <class Real>
int panel_width(const Sweep& sweep) {
  return round_up(sweep.shape.cpu_panel, lane_block_of<Real>);
}

template <class Real>
std::size_t stencil_count(const Sweep& sweep) {
  return std::size_t{1} * sweep.dimensions * panel_width<Real>(sweep) / lane_block_of<Real>;
}

/// Takes a panel of items through all the axes before the next, so that only the first axis reads
/// it from memory.
template <class Real>
class PanelSweep {
 public:
  PanelSweep(const Sweep& sweep, const StripOf<Real>& strip, double* outflow, Scratch scratch)
      : sweep_(sweep),
        batch_(strip.batch),
        sums_{.outflow = outflow},
        table_(strip, sweep.axes[0].points, scratch),
        block_(sweep, scratch),
        irregular_(sweep, sums_, scratch),
        forecast_(scratch),
        local_(sweep, table_, block_, forecast_, scratch),
        stencils_(scratch.take<LaneStencils<Real>>(stencil_count<Real>(sweep))) {}

  void run() {
    for (int first = 0; first < batch_; first += panel_width<Real>(sweep_)) {
      for (int stage = sweep_.swept.begin; !sweep_.has_shears && stage < sweep_.swept.end; ++stage)
        assign_stencils(first, stage, 0);
      for (Place at{kick_locally(first) ? 2 : 0, 0}; at.turn < sweep_.swept.size(); at = after(at))
        shift(first, at);
    }
  }

 private:
  struct Place {
    int turn;
    int line;
  };

  /// Whether this turn and the next stay within the planes of the first two axes. They then take
  /// one plane at a time, which a smaller cache holds.
  bool begins_pair(int turn) const {
    return sweep_.axes[2].points > 1 && turn >= 0 && turn + 1 < sweep_.swept.size() &&
           sweep_.axis_at(turn) < 2 && sweep_.axis_at(turn + 1) < 2;
  }

  Place after(Place at) const {
    const auto in_plane = [&](int turn) { return sweep_.axes[1 - sweep_.axis_at(turn)].points; };
    const int next = at.line + 1;
    const bool is_last = next == sweep_.lines(sweep_.axis_at(at.turn));
    if (begins_pair(at.turn) && next % in_plane(at.turn) == 0)
      return {at.turn + 1, at.line / in_plane(at.turn) * in_plane(at.turn + 1)};
    if (!is_last && begins_pair(at.turn - 1) && next % in_plane(at.turn) == 0)
      return {at.turn - 1, next / in_plane(at.turn) * in_plane(at.turn - 1)};
    return is_last ? Place{at.turn + 1, 0} : Place{at.turn, next};
  }

  int items_in_panel(int first) const {
    return std::min(panel_width<Real>(sweep_), batch_ - first);
  }

  Line<Real> line_at(int first, int axis, int line) const {
    return table_.line(sweep_.first_point_of_line(axis, line), sweep_.stride(axis), first);
  }

  /// `item` counts within the panel.
  LaneStencils<Real>& stencils_of(int item, int axis) {
    return stencils_[item / lane_block_of<Real> * sweep_.dimensions + axis];
  }

  /// Calls `shift(item, lost)` for each block of lanes, and adds what it lost to the outflow.
  template <class Shift>
  void for_each_block(int first, bool counts, double weight, const Shift& shift) {
    counts = counts && sums_.outflow != nullptr;
    for (int item = 0; item < items_in_panel(first); item += lane_block_of<Real>) {
      double lost[lane_block_of<Real>] = {};
      shift(item, counts ? lost : nullptr);
      for (int lane = 0; counts && lane < std::min(lane_block_of<Real>, batch_ - first - item);
           ++lane) {
        sums_.outflow[first + item + lane] += weight * lost[lane];
      }
    }
  }

  /// Returns whether the first two axes could be done in one pass.
  bool kick_locally(int first) {
    if (sweep_.swept.begin > 0 || sweep_.swept.size() < 2 || sweep_.solves_splines() ||
        sweep_.positive || sweep_.has_shears)
      return false;
    for (int item = 0; item < items_in_panel(first); item += lane_block_of<Real>) {
      if (!local_.suits(stencils_of(item, 1))) return false;
    }
    for_each_block(first, true, 1, [&](int item, double* lost) {
      for (int plane = 0; plane < sweep_.axes[2].points; ++plane) {
        local_.shift(plane, first + item, stencils_of(item, 0), stencils_of(item, 1), lost);
      }
    });
    return true;
  }

  void assign_stencils(int first, int stage, int line) {
    const int axis = sweep_.axis_of(stage);
    if (sweep_.irregular.takes(axis)) return;
    for (int item = 0; sweep_.interpolates && item < items_in_panel(first);
         item += lane_block_of<Real>) {
      std::array<int, lane_block_of<Real>> items{};
      std::iota(items.begin(), items.end(), first + item);
      stencils_of(item, axis)
          .assign(sweep_, stage,
                  std::span(items).first(std::min(lane_block_of<Real>, batch_ - first - item)),
                  line);
    }
  }

  Lookahead<Real> foresee(int first, Place at) {
    if (at.turn == sweep_.swept.size()) {
      at.turn = 0;
      first += panel_width<Real>(sweep_);
    }
    if (first >= batch_) return {};
    const int axis = sweep_.axis_at(at.turn);
    forecast_.add(line_at(first, axis, at.line), sweep_.axes[axis].points, items_in_panel(first));
    return forecast_.take(block_.passes_a_line());
  }

  void shift(int first, Place at) {
    block_.ahead = foresee(first, after(at));
    const int axis = sweep_.axis_at(at.turn);
    const int line = at.line;
    const Line<Real> nodes = line_at(first, axis, line);
    if (sweep_.has_shears) assign_stencils(first, sweep_.stage_at(at.turn), line);
    if (sweep_.irregular.takes(axis)) {
      return irregular_.shift_panel(axis, line, nodes, {first, first + items_in_panel(first)},
                                    block_.ahead);
    }
    const bool counts = sweep_.counts_outflow(axis, sweep_.first_point_of_line(axis, line));
    for_each_block(first, counts, sweep_.irregular.line_weight(axis, line),
                   [&](int item, double* lost) {
                     block_.shift_adjacent(axis, nodes.beside(item), lane_block_of<Real>,
                                           stencils_of(item, axis), lost);
                   });
  }

  const Sweep& sweep_;
  int batch_;
  SweepSums sums_;
  PointTable<Real> table_;
  LineBlock<Real> block_;
  IrregularBlock irregular_;
  Forecast<Real> forecast_;
  LocalKick<Real> local_;
  LaneStencils<Real>* stencils_;
};

}  // namespace

template <class Real>
void sweep_panels(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, double* outflow) {
  PanelSweep<Real>(sweep, strip, outflow, Scratch(device.scratch)).run();
}

template <class Real>
std::size_t panels_scratch(const Sweep& sweep) {
  return PointTable<Real>::scratch_size(sweep.points()) + LineBlock<Real>::scratch_size(sweep) +
         Forecast<Real>::scratch_size + LocalKick<Real>::scratch_size(sweep) +
         IrregularBlock::scratch_size(sweep) +
         stencil_count<Real>(sweep) * sizeof(LaneStencils<Real>) / sizeof(double) + Scratch::slack;
}

template void sweep_panels(Cpu&, const Sweep&, const StripOf<double>&, double*);
template std::size_t panels_scratch<double>(const Sweep&);
template void sweep_panels(Cpu&, const Sweep&, const StripOf<float>&, double*);
template std::size_t panels_scratch<float>(const Sweep&);

}  // namespace vlasta::inline codelets
