#pragma once

#include <deque>
#include <vector>

#include "codelets/polar_field/kernel.hpp"
#include "runtime/runtime.hpp"

namespace vlasta {

/// Submits field solves, and holds their results. Every rank solves the whole field.
class PolarField {
 public:
  /// What a solve gives beside the flow across the planes.
  struct Wanted {
    bool parallel_field = false;
    bool sums = false;
  };

  PolarField(Runtime& runtime, PolarFieldKernel kernel, Place place);

  /// For each slab, the buffers that start with each ring's density.
  void solve(const std::vector<Buffers>& densities, Wanted wanted);

  const PolarFieldKernel& kernel() const { return kernel_; }
  /// Of a slab, for each ring.
  const Buffers& flows(int slab) const { return flows_[slab]; }
  /// The WaveSums of each block of waves.
  const Buffers& sums() const { return sums_; }
  /// Waits for the last solve.
  std::vector<double> potential();

 private:
  Runtime& runtime_;
  PolarFieldKernel kernel_;
  Place place_;
  std::deque<Buffer> buffers_;  // After the kernel, since they wait for the tasks that use it.
  Buffer* tables_;
  Buffers spectra_;
  Buffers waves_;
  Buffers sums_;
  std::vector<Buffers> flows_;
};

}  // namespace vlasta
