#include "codelets/fft/poisson.hpp"

namespace vlasta {
namespace {

/// A mode that goes backwards in x is the conjugate of its mirror image.
std::vector<double> tabulate(const PeriodicBox& box, const std::vector<std::vector<int>>& modes) {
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

}  // namespace

PoissonKernel::PoissonKernel(const PeriodicBox& box, const std::vector<std::vector<int>>& modes)
    : box_(box),
      mode_count_(static_cast<int>(modes.size())),
      mode_table_(tabulate(box, modes)),
      transforms_(box, box.dimensions + 1) {}

std::size_t PoissonKernel::scratch_size(const PeriodicBox& box) {
  return box.size() + 2 * box.waves() * (box.dimensions + 2) + 3 * Scratch::slack;
}

std::size_t PoissonKernel::field_size() const {
  return (box_.dimensions + 1) * box_.size() + 2L * mode_count_;
}

}  // namespace vlasta
