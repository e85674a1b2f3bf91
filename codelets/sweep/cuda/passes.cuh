#pragma once

#include "codelets/limiter/positive_stencil.hpp"
#include "codelets/sweep/cuda/rows.cuh"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// Any scheme along one axis, in place. The loss of each line goes to `lost[line * batch + item]`,
/// unless that is null.
template <class Real>
void shift_lines(Cuda& device, const Sweep& sweep, int stage, const Rows<Real>& f, double* lost);
/// What that does for a irregular axis. Between walls each line has a pair of losses.
template <class Real>
void shift_irregular_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& f,
                           double* lost);
std::size_t lines_scratch(const Sweep& sweep);

/// The same from one strip into another, with no shared memory, for lines of any length.
bool can_march(const Sweep& sweep, int axis);
template <class Real>
void march_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& from,
                 const Rows<Real>& to, double* lost);

/// A spline likewise, along whole periodic rows of at least so many contiguous points.
inline constexpr int shortest_marched_row = 24'000;
template <class Real>
void march_long_rows(Cuda& device, const Sweep& sweep, const Rows<Real>& from,
                     const Rows<Real>& to);

/// A local scheme on a lone periodic axis in one tile, with at least so many points.
inline constexpr int shortest_drifted_row = 2 * max_taps;
template <class Real>
void drift_rows(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to,
                double* moments);

/// Any scheme along all axes of a strip whose points are contiguous, in place. Needs rows that no
/// tile cuts. Returns false, having done nothing, unless the axes are periodic, even and short.
template <class Real>
bool drift_small_spaces(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* moments);

// These take the first two axes in one pass, and need rows that no tile cuts.

/// A local scheme on a periodic group whose points are contiguous.
template <class Real>
void drift_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to,
                  double* moments);

/// A local scheme on a strip whose items lie side by side.
template <class Real>
void kick_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to);
/// Writes what that will lose, from the edges of its input.
template <class Real>
void sum_outflow_of_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow);
/// It takes so many values of scratch for each item.
int outflow_parts(const Sweep& sweep, int batch);

// These shift splines in place, in pieces, along several axes in one pass or along one. They return
// false, having done nothing, if the GPU cannot hold what that takes.

/// Smaller planes would leave most of a warp idle.
inline constexpr int smallest_plane_in_pieces = 6 * warp;
/// The first two axes, or any one, of a periodic strip whose points are contiguous. Needs rows that
/// no tile cuts. Writes `moments`, unless that is null.
template <class Real>
bool drift_splines(Cuda& device, const Sweep& sweep, Range axes, const Rows<Real>& f,
                   double* moments);

/// Up to three stages of a strip whose items lie side by side. Writes `outflow` or adds to it,
/// unless it is null.
template <class Real>
bool kick_splines(Cuda& device, const Sweep& sweep, Range stages, const Rows<Real>& f,
                  double* outflow, bool accumulate);
/// Beside that for the loss of each line.
std::size_t spline_kick_scratch(const Sweep& sweep, int batch);

/// The same for a group of two short axes, in rows that no tile cuts.
template <class Real>
bool kick_small_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow);

}  // namespace vlasta::inline codelets
