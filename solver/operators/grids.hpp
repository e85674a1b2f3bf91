#pragma once

#include "codelets/fft/green.hpp"
#include "codelets/spline/swept_axis.hpp"
#include "solver/base/axis.hpp"

namespace vlasta::inline operators {

// A grid's axes, in the forms that the codelets take.

std::vector<SweptAxis> swept_axes(std::span<const Axis> axes);
PeriodicBox box_of(std::span<const Axis> axes);
/// How many cells a foot lies away along each axis, after `dt` at unit speed.
std::array<double, max_group_axes> shift_scales(std::span<const Axis> axes, double dt);

}  // namespace vlasta::inline operators
