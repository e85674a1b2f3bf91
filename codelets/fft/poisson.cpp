#include "codelets/fft/poisson.hpp"

namespace vlasta::inline codelets {

std::vector<double> tabulate_modes(const PeriodicBox& box,
                                   const std::vector<std::vector<int>>& modes) {
  std::vector<double> table;
  for (const std::vector<int>& mode : modes) {
    const int sign = wrap(mode[0], box.points[0]) < box.waves_along_x() ? 1 : -1;
    double wave = 0;
    for (int axis = box.dimensions - 1; axis >= 0; --axis) {
      wave = wave * (axis == 0 ? box.waves_along_x() : box.points[axis]) +
             wrap(sign * mode[axis], box.points[axis]);
    }
    table.insert(table.end(), {wave, 1.0 * sign});
  }
  table.push_back(0);  // A buffer is never empty.
  return table;
}

FftShape transforms_of(const PeriodicBox& box, FftKind kind, int count) {
  FftShape shape{kind, {}, count, {static_cast<int>(box.size())}, {static_cast<int>(box.waves())}};
  if (kind == FftKind::real_backward) std::swap(shape.from, shape.to);
  for (int axis = box.dimensions - 1; axis >= 0; --axis) {
    if (axis == 0 || box.points[axis] > 1) shape.extents.push_back(box.points[axis]);
  }
  return shape;
}

PoissonKernel::PoissonKernel(const PeriodicBox& box, const std::vector<std::vector<int>>& modes)
    : box_(box),
      mode_count_(static_cast<int>(modes.size())),
      mode_table_(tabulate_modes(box, modes)),
      forward_(transforms_of(box, FftKind::real_forward, 1)),
      backward_(transforms_of(box, FftKind::real_backward, box.dimensions + 1)) {}

std::size_t PoissonKernel::scratch_size(const PeriodicBox& box) {
  return box.size() + 2 * box.waves() * (box.dimensions + 2) + 3 * Scratch::slack;
}

std::size_t PoissonKernel::field_size() const {
  return (box_.dimensions + 1) * box_.size() + 2L * mode_count_;
}

}  // namespace vlasta::inline codelets
