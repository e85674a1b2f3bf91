#include "codelets/fft/poisson.hpp"

#include "codelets/common/scratch.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta {
namespace {

struct SolvePoisson {
  static constexpr const char* name = "fft_poisson";
  const RealTransforms& transforms;
  PeriodicBox box;
  int mode_count;
  std::vector<double> weights;

  double bytes() const {
    return 16.0 * static_cast<double>(box.size()) * (box.dimensions + 2) * (box.dimensions + 1);
  }

  template <class Device>
  void run(Device& device, Many<In> densities, In mode_table, Out field) const {
    Scratch scratch(device.scratch);
    const std::span<double> charge(scratch.take(box.size()), box.size());
    double* spectrum = scratch.take(2 * box.waves());
    double* spectra = scratch.take(2 * box.waves() * (box.dimensions + 1));
    double* modes = field.data() + (box.dimensions + 1) * box.size();
    add_in_order(device, densities, weights, charge);
    transforms.forward(device, charge.data(), spectrum);
    for_each(device, 1, box.waves() + mode_count,
             ApplyGreen{box, spectrum, spectra, mode_table.data(), modes});
    transforms.backward(device, spectra, field.data());
  }
};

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

PoissonSolver::PoissonSolver(Runtime& runtime, const PeriodicBox& box,
                             const std::vector<std::vector<int>>& modes)
    : runtime_(runtime),
      box_(box),
      mode_count_(static_cast<int>(modes.size())),
      transforms_(box, box.dimensions + 1),
      mode_table_(tabulate(box, modes)) {
  runtime.reserve_scratch(scratch_size(box), scratch_size(box));
  if constexpr (built_with_cuda) {
    runtime.on_each_gpu([&](Cuda& device) { transforms_.plan(device); });
  }
}

std::size_t PoissonSolver::scratch_size(const PeriodicBox& box) {
  return box.size() + 2 * box.waves() * (box.dimensions + 2) + 3 * Scratch::slack;
}

std::size_t PoissonSolver::field_size() const {
  return (box_.dimensions + 1) * box_.size() + 2L * mode_count_;
}

void PoissonSolver::submit(const TaskOptions& options, const Buffers& densities,
                           const std::vector<double>& weights, Buffer& field) {
  runtime_.submit(options, SolvePoisson{transforms_, box_, mode_count_, weights}, densities,
                  mode_table_, field);
}

}  // namespace vlasta
