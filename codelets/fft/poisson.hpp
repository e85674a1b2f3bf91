#pragma once

#include <cstddef>
#include <vector>

#include "codelets/fft/transforms.hpp"
#include "runtime/runtime.hpp"

namespace vlasta {

/// Solves −Δφ = ρ, less its mean, in a periodic box. A field is an array over the box for each
/// component of E, one for φ, and then the real and imaginary amplitude of each chosen mode of φ.
class PoissonSolver {
 public:
  PoissonSolver(Runtime& runtime, const PeriodicBox& box,
                const std::vector<std::vector<int>>& modes);

  static std::size_t scratch_size(const PeriodicBox& box);
  std::size_t field_size() const;

  /// ρ is the sum of the `densities`, each times its weight.
  void submit(const TaskOptions& options, const Buffers& densities,
              const std::vector<double>& weights, Buffer& field);

 private:
  Runtime& runtime_;
  PeriodicBox box_;
  int mode_count_;
  RealTransforms transforms_;
  Buffer mode_table_;  // Last, since its destructor waits for the tasks that use the plans.
};

}  // namespace vlasta
