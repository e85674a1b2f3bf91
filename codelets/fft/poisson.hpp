#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "codelets/common/replay.hpp"
#include "codelets/common/scratch.hpp"
#include "codelets/fft/batch.hpp"
#include "codelets/fft/green.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

/// The wave of each mode, and the sign of its imaginary part: one that goes backwards in x is the
/// conjugate of its mirror image.
std::vector<double> tabulate_modes(const PeriodicBox& box,
                                   const std::vector<std::vector<int>>& modes);
/// Of `count` arrays over the box, one after the other.
FftShape transforms_of(const PeriodicBox& box, FftKind kind, int count);

/// Solves −Δφ = ρ, less its mean, in a periodic box. A field is an array over the box for each
/// component of E, one for φ, and then the real and imaginary amplitude of each chosen mode of φ.
class PoissonKernel {
 public:
  PoissonKernel(const PeriodicBox& box, const std::vector<std::vector<int>>& modes);

  static std::size_t scratch_size(const PeriodicBox& box);
  const PeriodicBox& box() const { return box_; }
  std::size_t field_size() const;
  /// What `solve` needs in the memory of its device. Never empty.
  std::span<const double> mode_table() const { return mode_table_; }
  /// On the thread of each GPU that will solve.
  void plan(Cuda& device) {
    forward_.plan(device);
    backward_.plan(device);
  }

  /// ρ is the sum of the `densities`, each times its weight.
  template <class Device>
  void solve(Device& device, const std::vector<const double*>& densities,
             std::span<const double> weights, const double* mode_table, double* field) const {
    Scratch scratch(device.scratch);
    const std::span<double> charge(scratch.take(box_.size()), box_.size());
    double* spectrum = scratch.take(2 * box_.waves());
    double* spectra = scratch.take(2 * box_.waves() * (box_.dimensions + 1));
    double* modes = field + (box_.dimensions + 1) * box_.size();
    add_in_order(device, densities, weights, charge);
    const auto transform = [&] {
      forward_.run(device, charge.data(), spectrum);
      for_each(device, 1, box_.waves() + mode_count_,
               ApplyGreen{box_, spectrum, spectra, mode_table, modes});
      backward_.run(device, spectra, field);
    };
    if constexpr (std::is_same_v<Device, Cuda>) {
      replays_.at(device.index).run(device, {charge.data(), mode_table, field}, transform);
    } else {
      transform();
    }
  }

 private:
  PeriodicBox box_;
  int mode_count_;
  std::vector<double> mode_table_;
  FftBatch forward_;
  FftBatch backward_;
  mutable std::array<Replay, max_gpus> replays_;
};

struct SolvePoisson {
  static constexpr const char* name = "fft_poisson";
  const PoissonKernel& kernel;
  std::vector<double> weights;

  double bytes() const {
    const PeriodicBox& box = kernel.box();
    return 16.0 * static_cast<double>(box.size()) * (box.dimensions + 2) * (box.dimensions + 1);
  }

  template <class Device>
  void run(Device& device, Many<In> densities, In mode_table, Out field) const {
    kernel.solve(device, addresses_of(densities), weights, mode_table.data(), field.data());
  }
};

}  // namespace vlasta::inline codelets
