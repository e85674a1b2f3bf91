#include "codelets/sweep/sweep.hpp"

#include <utility>

#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

std::size_t most_lines(const Sweep& sweep) {
  int lines = 0;
  for (int axis = 0; axis < sweep.dimensions; ++axis) {
    if (sweep.axes[axis].spills()) lines = std::max(lines, sweep.lines(axis));
  }
  return lines;
}

/// One pass for each of `axes`. The outflow so far is added to if `counted`.
template <class Real>
void shift_axes(Cuda& device, const Sweep& sweep, Range axes, const Rows<Real>& f, double* outflow,
                bool counted) {
  double* lost = take_scratch(device, most_lines(sweep) * f.batch);
  for (int axis = axes.begin; axis < axes.end; ++axis) {
    const bool counts = outflow != nullptr && sweep.axes[axis].spills();
    shift_lines(device, sweep, axis, f, counts ? lost : nullptr);
    if (counts) {
      sum_columns(device, lost, sweep.lines(axis), f.batch, outflow, std::exchange(counted, true),
                  {sweep.general.line_weights[axis]});
    }
  }
  if (outflow != nullptr && !counted) {
    check(cudaMemsetAsync(outflow, 0, sizeof(double) * f.batch, device.stream));
  }
}

/// A general x takes a pass of its own. `walls` may be null.
template <class Real>
void shift_general_x(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* walls) {
  if (walls == nullptr || sweep.lines(0) == 1) return shift_lines(device, sweep, 0, f, walls);
  Cuda rest = borrow(device);
  double* lost = take_scratch(rest, 2UL * sweep.lines(0) * f.batch);
  shift_lines(rest, sweep, 0, f, lost);
  sum_columns(rest, lost, sweep.lines(0), 2 * f.batch, walls, false);
}

/// Returns whether a two-axis kernel could do the work.
template <class Real>
bool drift_by_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* moments,
                     SpareTiles<Real>* spare) {
  const bool local = !sweep.solves_splines();
  if (local ? spare == nullptr : !spline_planes_fit<Real>(sweep)) return false;
  shift_axes(device, sweep, {2, sweep.dimensions}, f, nullptr, false);
  if (local) {
    drift_planes(device, sweep, f, Rows<Real>(device, spare->spares(), f.length), moments);
    spare->commit();
  } else {
    drift_spline_planes(device, sweep, f, moments);
  }
  return true;
}

template <class Real>
bool kick_by_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow,
                    SpareTiles<Real>* spare) {
  // Halos have no spares, so they must lie along an axis of the pass that needs them.
  if (sweep.solves_splines() || spare == nullptr || (sweep.has_halo() && sweep.dimensions > 2))
    return false;
  const Rows<Real> result(device, spare->spares(), f.length);
  kick_planes(device, sweep, f, result, outflow);
  spare->commit();
  shift_axes(device, sweep, {2, sweep.dimensions}, result, outflow, true);
  return true;
}

}  // namespace

template <class Real>
void sweep(Cuda& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums,
           std::type_identity_t<SpareTiles<Real>>* spare) {
  Cuda rest = borrow(device);
  const Rows<Real> f(rest, strip, sweep.axes[0].points);
  Sweep left = sweep;
  if (sums.walls != nullptr || (sums.moments != nullptr && sweep.general.takes(0))) {
    shift_general_x(rest, sweep, f, sums.walls);
    left.swept.begin = 1;
    left.displacement.scale[0] = 0;
  }
  if (sweep.swept.size() > 1 && f.length == sweep.axes[0].points) {
    const bool is_drift = sums.moments != nullptr && !sweep.spills();
    if (is_drift && drift_by_planes(rest, left, f, sums.moments, spare)) return;
    if (!strip.points_are_contiguous() && kick_by_planes(rest, sweep, f, sums.outflow, spare))
      return;
  }
  shift_axes(rest, sweep, left.swept, f, sums.outflow, sweep.swept.begin > 0);
  if (sums.moments != nullptr)
    sum_moments(rest, strip, sweep.displacement, sums.moments, sweep.general.weights);
}

std::size_t cuda_sweep_scratch(const Sweep& sweep, const StripShape& strip) {
  const std::size_t row_tables = 2 * (strip.points() + Scratch::slack);
  const std::size_t losses =
      std::max(most_lines(sweep), sweep.general.takes(0) ? 2UL * sweep.lines(0) : 0);
  return row_tables + losses * strip.batch + Scratch::slack + lines_scratch(sweep) +
         (strip.point_step == 1 && !sweep.spills() ? cuda_moments_scratch(strip) : 0);
}

template void sweep(Cuda&, const Sweep&, const StripOf<double>&, SweepSums, SpareTiles<double>*);
template void sweep(Cuda&, const Sweep&, const StripOf<float>&, SweepSums, SpareTiles<float>*);

}  // namespace vlasta
