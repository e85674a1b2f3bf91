#include <algorithm>
#include <cstring>

#include "codelets/common/prefetch.hpp"
#include "codelets/sweep/cpu/line_block.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int shortest_long_line = 4096;
constexpr int part_size = 320;

/// A block of lines that goes on for ever: round and round, or with zeros.
template <class Real>
class EndlessLines {
 public:
  static constexpr int lanes = lane_block_of<Real>;

  EndlessLines(const SweptAxis& axis, const Line<Real>& lines, const LaneStencils<Real>& stencils)
      : axis_(axis), lines_(lines) {
    for (int lane = 0; lane < lanes; ++lane)
      offsets_[lane] =
          stencils.groups().size() == 1 ? stencils.groups()[0].offset : stencils.offset_of(lane);
    const auto [least, most] = std::ranges::minmax(offsets_);
    least_offset = least;
    most_offset = most;
  }

  /// Copies `count` nodes of each lane into `block`, from its offset after `first` on.
  void line_up(int first, int count, Real* block) const {
    const bool is_inside = first + least_offset >= 0 && first + count + most_offset <= axis_.points;
    const Line<Real> lines = lines_;
    for (int node = first; node < first + count; ++node, block += lanes) {
      if (const int coming = node + most_offset + prefetched;
          coming >= 0 && coming < axis_.points) {
        prefetch(lines[coming]);
        prefetch(lines[coming] + lanes / 2);
      }
      if (is_inside && least_offset == most_offset) {
        std::memcpy(block, lines[node + least_offset], lanes * sizeof(Real));
      } else if (is_inside && lines.table_step == 1) {
        VLASTA_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
          block[lane] = (lines.table + node)[offsets_[lane]][lines.offset + lane];
      } else if (is_inside) {
        VLASTA_UNROLL
        for (int lane = 0; lane < lanes; ++lane) block[lane] = lines[node + offsets_[lane]][lane];
      } else {
        for (int lane = 0; lane < lanes; ++lane)
          block[lane] = value_at(node + offsets_[lane], lane);
      }
    }
  }

  int least_offset = 0;
  int most_offset = 0;

 private:
  static constexpr int prefetched = 24;

  Real value_at(int node, int lane) const {
    if (axis_.periodic) node = wrap(node, axis_.points);
    return node >= 0 && node < axis_.points ? lines_[node][lane] : 0;
  }

  const SweptAxis& axis_;
  Line<Real> lines_;
  int offsets_[lanes];
};

}  // namespace

template <class Real>
bool LineBlock<Real>::shift_in_parts(const SweptAxis& axis, const Line<Real>& lines,
                                     const LaneStencils<Real>& stencils, double* outflow) {
  const int bands = axis.spline.bands;
  if (axis.points < shortest_long_line ||
      (bands > 0 && (!sweep_.prepares || axis.spline.steady.empty())))
    return false;
  const EndlessLines<Real> sources(axis, lines, stencils);
  const LaneGroup<Real>& group =
      stencils.groups().size() == 1 ? stencils.groups()[0] : stencils.lined_up();
  const int reach = spline_reach(bands);
  // A result is made of the nodes from `behind` before it to `beyond` after it.
  const int behind = std::max(reach - sources.least_offset, 0);
  const int beyond = std::max(reach + sources.most_offset + group.taps, 0);
  if (behind + beyond > axis.points / 2) return false;

  const auto shift = [&](Range nodes, Real* results) {
    const int window = nodes.size() + group.taps - 1 + 2 * reach;
    sources.line_up(nodes.begin - reach, window, coefficients_);
    if (bands > 0) solve(axis.spline.template far_from_ends<Real>(window), false);
    aim_at(results, nodes.size());
    apply(group, node_of(coefficients_, reach), {0, nodes.size()}, false);
  };
  for (const Range outside : {Range{axis.spills_low ? -beyond : 0, 0},
                              Range{axis.points, axis.points + (axis.spills_high ? behind : 0)}}) {
    for (int first = outside.begin; outflow != nullptr && first < outside.end; first += part_size) {
      const Range nodes = outside.overlap({first, first + part_size});
      shift(nodes, shifted_);
      for (int at = 0; at < nodes.size() * lane_block_of<Real>; ++at)
        outflow[at % lane_block_of<Real>] += shifted_[at];
    }
  }

  // Results wait until their old values have been read: in a ring, or on a periodic line's start
  // until the end.
  const int parts = divide_up(axis.kept.size(), part_size);
  const int held = axis.periodic ? divide_up(beyond, part_size) : 0;
  const int delay = divide_up(behind, part_size);
  const auto nodes_of = [&](int part) {
    return axis.kept.overlap(
        {axis.kept.begin + part * part_size, axis.kept.begin + (part + 1) * part_size});
  };
  const auto results_of = [&](int part) {
    return node_of(shifted_, part_size * (part < held ? part : held + (part - held) % (delay + 1)));
  };
  const auto write = [&](int part) {
    const Real* results = results_of(part);
    const Range nodes = nodes_of(part);
    for (int node = nodes.begin; node < nodes.end; ++node, results += lane_block_of<Real>)
      std::memcpy(lines[node], results, lane_block_of<Real> * sizeof(Real));
  };
  for (int part = 0; part < parts + delay; ++part) {
    if (part < parts) shift(nodes_of(part), results_of(part));
    if (part - delay >= held) write(part - delay);
  }
  for (int part = 0; part < held; ++part) write(part);
  return true;
}

template bool LineBlock<double>::shift_in_parts(const SweptAxis&, const Line<double>&,
                                                const LaneStencils<double>&, double*);
template bool LineBlock<float>::shift_in_parts(const SweptAxis&, const Line<float>&,
                                               const LaneStencils<float>&, double*);

}  // namespace vlasta::inline codelets
