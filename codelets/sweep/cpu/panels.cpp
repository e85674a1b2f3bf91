#include <algorithm>
#include <array>
#include <numeric>

#include "codelets/sweep/cpu/line_block.hpp"
#include "codelets/sweep/cpu/passes.hpp"

namespace vlasta {
namespace {

int panel_width(const Sweep& sweep) { return round_up(sweep.shape.cpu_panel, lane_block); }

/// Takes a panel of items through all the axes before the next, so that only the first axis reads
/// it from memory.
class PanelSweep {
 public:
  PanelSweep(const Sweep& sweep, const Strip& strip, double* outflow, Scratch scratch)
      : sweep_(sweep),
        batch_(strip.batch),
        outflow_(outflow),
        table_(strip, sweep.axes[0].points, scratch),
        block_(sweep, scratch),
        stencils_(scratch.take<LaneStencils>(panel_width(sweep) / lane_block)) {}

  void run() {
    for (int first = 0; first < batch_; first += panel_width(sweep_)) {
      for (int axis = sweep_.swept.begin; axis < sweep_.swept.end; ++axis) {
        assign_stencils(first, axis);
        for (int line = 0; line < sweep_.lines(axis); ++line) shift(first, axis, line);
      }
    }
  }

 private:
  int items_in_panel(int first) const { return std::min(panel_width(sweep_), batch_ - first); }

  Line line_at(int first, int axis, int line) const {
    return table_.line(sweep_.first_point_of_line(axis, line), sweep_.stride(axis), first);
  }

  void assign_stencils(int first, int axis) {
    for (int item = 0; sweep_.interpolates && item < items_in_panel(first); item += lane_block) {
      std::array<int, lane_block> items{};
      std::iota(items.begin(), items.end(), first + item);
      stencils_[item / lane_block].assign(
          sweep_, axis, std::span(items).first(std::min(lane_block, batch_ - first - item)));
    }
  }

  Lookahead after(int first, int axis, int line) const {
    if (++line == sweep_.lines(axis)) {
      line = 0;
      if (++axis == sweep_.swept.end) {
        axis = sweep_.swept.begin;
        first += panel_width(sweep_);
      }
    }
    if (first >= batch_) return {};
    return {line_at(first, axis, line), sweep_.axes[axis].points, items_in_panel(first)};
  }

  void shift(int first, int axis, int line) {
    block_.ahead = after(first, axis, line);
    const Line nodes = line_at(first, axis, line);
    const bool counts =
        outflow_ != nullptr && sweep_.counts_outflow(axis, sweep_.first_point_of_line(axis, line));
    for (int item = 0; item < items_in_panel(first); item += lane_block) {
      double lost[lane_block] = {};
      block_.shift_adjacent(axis, nodes.beside(item), lane_block, stencils_[item / lane_block],
                            counts ? lost : nullptr);
      for (int lane = 0; counts && lane < std::min(lane_block, batch_ - first - item); ++lane) {
        outflow_[first + item + lane] += lost[lane];
      }
    }
  }

  const Sweep& sweep_;
  int batch_;
  double* outflow_;
  PointTable table_;
  LineBlock block_;
  LaneStencils* stencils_;
};

}  // namespace

void sweep_panels(Cpu& device, const Sweep& sweep, const Strip& strip, double* outflow) {
  PanelSweep(sweep, strip, outflow, Scratch(device.scratch)).run();
}

std::size_t panels_scratch(const Sweep& sweep) {
  return PointTable::scratch_size(sweep.points()) + LineBlock::scratch_size(sweep) +
         panel_width(sweep) / lane_block * sizeof(LaneStencils) / sizeof(double) + Scratch::slack;
}

}  // namespace vlasta
