#pragma once

#include <cstddef>
#include <span>

#include "runtime/devices.hpp"

namespace vlasta::inline runtime {

enum class Mode { read, write, update };

/// The parameter types of a codelet. Each says how the task uses a buffer, and holds its values on
/// the device that runs the task.
struct In : std::span<const double> {
  static constexpr Mode mode = Mode::read;
};
struct Out : std::span<double> {
  static constexpr Mode mode = Mode::write;
};
struct InOut : std::span<double> {
  static constexpr Mode mode = Mode::update;
};

/// One buffer of a running task, as StarPU describes it.
using Replica = void*;
std::span<double> values_of(Replica replica);
/// The device's spare arrays that can take the place of this replica.
std::span<double*> spares_for(Cuda& device, Replica replica);
/// Makes `spare` the replica's memory, and its memory a spare.
void swap_memory(Replica replica, double*& spare);

/// Any number of buffers, all used in the same way.
template <class Access>
class Many {
 public:
  static constexpr Mode mode = Access::mode;

  explicit Many(std::span<Replica> replicas) : replicas_(replicas) {}
  int size() const { return static_cast<int>(replicas_.size()); }
  Access operator[](int index) const { return {values_of(replicas_[index])}; }

  /// A kernel that cannot update buffers of one capacity in place writes each to a spare instead,
  /// and the two trade places. Nothing is copied, and the order of the stream keeps it safe.
  std::span<double*> spares(Cuda& device) const {
    return spares_for(device, replicas_.front()).first(replicas_.size());
  }
  void swap_with_spares(Cuda& device) const {
    const std::span<double*> written = spares(device);
    for (int index = 0; index < size(); ++index) swap_memory(replicas_[index], written[index]);
  }

 private:
  std::span<Replica> replicas_;
};

}  // namespace vlasta::inline runtime
