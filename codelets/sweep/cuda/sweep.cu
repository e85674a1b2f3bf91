#include "codelets/sweep/sweep.hpp"

#include <utility>

#include "codelets/reduction/moments.cuh"
#include "codelets/spline/cut_line.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

std::size_t most_lines(const Sweep& sweep) {
  int lines = 0;
  for (int axis = 0; axis < sweep.dimensions; ++axis) {
    if (sweep.axes[axis].spills()) lines = std::max(lines, sweep.lines(axis));
  }
  return lines;
}

/// Chooses a kernel for each axis of a sweep, and follows f as it trades places with its spares.
template <class Real>
class Passes {
 public:
  Passes(Cuda& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums,
         SpareTiles<Real>* spare)
      : device_(borrow(device)),
        sweep_(sweep),
        strip_(strip),
        sums_(sums),
        spare_(spare),
        f_(device_, strip, sweep.axes[0].points),
        other_(spare != nullptr ? Rows<Real>(device_, spare->spares(), f_.length) : f_) {}

  void run() {
    bool is_fused =
        sweep_.swept.size() == sweep_.dimensions && sweep_.prepares && sweep_.interpolates;
    if (sums_.walls != nullptr || (sums_.moments != nullptr && sweep_.irregular.takes(0))) {
      if (sweep_.axis_at(0) != 0) {
        shift_axes({1, std::exchange(sweep_.swept.end, 1)});
        is_fused = false;
      }
      shift_irregular_x();
    }
    if (is_fused && drift_with_moments()) return;
    Range left = sweep_.swept;
    if (kick_two_axes()) left.begin = 2;
    shift_axes(left);
    if (sums_.moments == nullptr) return;
    sum_moments(device_, has_traded_ ? traded_strip_ : strip_, sweep_.displacement, sums_.moments,
                sweep_.irregular.weights);
  }

 private:
  void trade() {
    if (!has_traded_) traded_strip_ = spare_->spares();
    has_traded_ = !has_traded_;
    spare_->commit();
    std::swap(f_, other_);
  }

  bool has_whole_rows() const { return f_.length == sweep_.axes[0].points; }

  /// A irregular x takes a pass of its own, and the other kernels then leave it alone.
  void shift_irregular_x() {
    const int lines = sweep_.lines(0);
    const bool adds_lines = sums_.walls != nullptr && lines > 1;
    Cuda rest = borrow(device_);
    double* lost = adds_lines ? take_scratch(rest, 2UL * lines * f_.batch) : sums_.walls;
    shift_lines(rest, sweep_, 0, f_, lost);
    if (adds_lines) sum_columns(rest, lost, lines, 2 * f_.batch, sums_.walls, false);
    sweep_.swept.begin = 1;
    sweep_.displacement.scale[0] = 0;
  }

  /// Splines in pieces that are at least half full are quicker than a solve in shared memory.
  bool fills_pieces() const {
    const int room =
        round_up(sweep_.axes[0].points, piece_nodes) * round_up(sweep_.axes[1].points, piece_nodes);
    return sweep_.solves_splines() && !sweep_.positive &&
           sweep_.stride(2) >= std::max(room / 2, smallest_plane_in_pieces);
  }

  /// Returns whether a kernel could do the rest of a drift, and sum its moments too.
  bool drift_with_moments() {
    if (sums_.moments == nullptr || sweep_.spills() || !has_whole_rows()) return false;
    if (sweep_.dimensions == 3 && !fills_pieces() &&
        drift_small_spaces(device_, sweep_, f_, sums_.moments))
      return true;
    if (sweep_.solves_splines() || spare_ == nullptr) return false;
    if (sweep_.dimensions == 1) {
      if (sweep_.positive || !sweep_.is_periodic() || sweep_.irregular.weights.any() ||
          f_.length < shortest_drifted_row)
        return false;
      drift_rows(device_, sweep_, f_, other_, sums_.moments);
    } else {
      shift_axes({2, sweep_.dimensions});
      drift_planes(device_, sweep_, f_, other_, sums_.moments);
    }
    trade();
    return true;
  }

  bool kick_two_axes() {
    if (strip_.points_are_contiguous() || sweep_.swept.size() < 2 || !has_whole_rows())
      return false;
    // Halos have no spares, so they must lie along an axis of the pass that needs them.
    if (sweep_.solves_splines() || sweep_.positive || sweep_.has_shears || spare_ == nullptr ||
        (sweep_.has_halo() && sweep_.dimensions > 2))
      return false;
    if (sums_.outflow != nullptr) sum_outflow_of_planes(device_, sweep_, f_, sums_.outflow);
    kick_planes(device_, sweep_, f_, other_);
    trade();
    return true;
  }

  bool marches(int index) const {
    if (sweep_.has_shears) return false;
    // Other kernels are quicker on lines that a march would spend much of its time entering and
    // leaving.
    const SweptAxis& axis = sweep_.axes[index];
    const int shortest = axis.spline.bands == 2 || strip_.points_are_contiguous() ? 256 : 96;
    return spare_ != nullptr && can_march(sweep_, index) && !is_along_rows(index) &&
           axis.points >= shortest;
  }
  bool is_along_rows(int index) const {
    return strip_.points_are_contiguous() && sweep_.stride(index) == 1;
  }

  /// The pass that takes the last axis sums the moments too.
  bool drift_pieces(Range axes) {
    if (sweep_.spills() || !has_whole_rows() || (axes.size() > 1 && axes != Range{0, 2}))
      return false;
    for (int axis = axes.begin; axis < sweep_.dimensions; ++axis) {
      if (!sweep_.axes[axis].periodic || sweep_.irregular.takes(axis)) return false;
    }
    // In one tile, all the faster axes can count as one long row.
    Rows<Real> f = f_;
    if (f.is_one_tile() && axes.begin > 0) f.length = sweep_.stride(axes.begin);
    double* moments = axes.end == sweep_.dimensions ? sums_.moments : nullptr;
    if (!drift_splines(device_, sweep_, axes, f, moments)) return false;
    if (moments != nullptr) sums_.moments = nullptr;
    return true;
  }

  bool kick_pieces(Range stages) {
    if (sweep_.irregular.takes_any() || stages.size() > max_group_axes ||
        (stages.size() == 1 && marches(stages.begin)))
      return false;
    bool spills = false;
    for (int stage = stages.begin; stage < stages.end; ++stage) {
      const SweptAxis& axis = sweep_.axes[sweep_.axis_of(stage)];
      if (axis.points < shortest_cut_line) return false;
      spills = spills || axis.spills();
    }
    double* outflow = spills ? sums_.outflow : nullptr;
    const bool is_plane =
        sweep_.dimensions == 2 && stages.size() == 2 && has_whole_rows() && !sweep_.has_shears;
    if (!(is_plane && kick_small_planes(device_, sweep_, f_, outflow)) &&
        !kick_splines(device_, sweep_, stages, f_, outflow, has_outflow_))
      return false;
    has_outflow_ = has_outflow_ || spills;
    return true;
  }

  /// Shifts splines in pieces along as many of the first `axes` as one pass can, and returns how
  /// many.
  int shift_pieces(Range axes) {
    if (!sweep_.solves_splines() || !sweep_.interpolates || sweep_.positive) return 0;
    while (!axes.empty() &&
           !(strip_.points_are_contiguous() ? drift_pieces(axes) : kick_pieces(axes)))
      --axes.end;
    return axes.size();
  }

  void shift_axis(Cuda& device, int index, double* lost) {
    if (sweep_.has_shears) return shift_lines(device, sweep_, index, f_, lost);
    const SweptAxis& axis = sweep_.axes[index];
    if (marches(index)) {
      march_lines(device, sweep_, index, f_, other_, lost);
    } else if (spare_ != nullptr && can_march(sweep_, index) && index == 0 &&
               is_along_rows(index) && axis.periodic && axis.spline.bands > 0 && has_whole_rows() &&
               axis.points >= shortest_marched_row && !sweep_.positive) {
      march_long_rows(device, sweep_, f_, other_);
    } else {
      return shift_lines(device, sweep_, index, f_, lost);
    }
    trade();
  }

  /// One pass for each, or for several. The outflow of any axes before is added to.
  void shift_axes(Range axes) {
    Cuda rest = borrow(device_);
    double* lost = take_scratch(rest, most_lines(sweep_) * f_.batch);
    Sweep part = sweep_;
    part.swept = axes;
    has_outflow_ = !part.begins_group();
    for (int turn = 0; turn < axes.size();) {
      const int stage = part.stage_at(turn);
      const int axis = part.axis_of(stage);
      const int done = shift_pieces({stage, axes.end});
      turn += std::max(done, 1);
      if (done > 0) continue;
      const bool counts = sums_.outflow != nullptr && sweep_.axes[axis].spills();
      shift_axis(rest, stage, counts ? lost : nullptr);
      if (!counts) continue;
      sum_columns(rest, lost, sweep_.lines(axis), f_.batch, sums_.outflow,
                  std::exchange(has_outflow_, true), {sweep_.irregular.line_weights[axis]});
    }
    if (sums_.outflow != nullptr && !has_outflow_)
      check(cudaMemsetAsync(sums_.outflow, 0, sizeof(double) * f_.batch, device_.stream));
  }

  Cuda device_;
  Sweep sweep_;
  const StripOf<Real>& strip_;
  SweepSums sums_;
  SpareTiles<Real>* spare_;
  Rows<Real> f_;
  Rows<Real> other_;
  bool has_outflow_ = false;  ///< Whether a pass has written to that sum yet.
  bool has_traded_ = false;
  StripOf<Real> traded_strip_;
};

}  // namespace

template <class Real>
void sweep(Cuda& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums,
           std::type_identity_t<SpareTiles<Real>>* spare) {
  Passes<Real>(device, sweep, strip, sums, spare).run();
}

std::size_t cuda_sweep_scratch(const Sweep& sweep, const StripShape& strip) {
  const std::size_t row_tables = 2 * (strip.points() + Scratch::slack);
  const std::size_t losses =
      std::max({most_lines(sweep), sweep.irregular.takes(0) ? 2UL * sweep.lines(0) : 0,
                sweep.spills() ? 1UL * outflow_parts(sweep, strip.batch) : 0});
  return row_tables + losses * strip.batch + Scratch::slack + lines_scratch(sweep) +
         (strip.point_step != 1 ? spline_kick_scratch(sweep, strip.batch) : 0) +
         (strip.point_step == 1 && !sweep.spills() ? cuda_moments_scratch(strip) : 0);
}

template void sweep(Cuda&, const Sweep&, const StripOf<double>&, SweepSums, SpareTiles<double>*);
template void sweep(Cuda&, const Sweep&, const StripOf<float>&, SweepSums, SpareTiles<float>*);

}  // namespace vlasta::inline codelets
