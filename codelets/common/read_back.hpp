#pragma once

#include <algorithm>
#include <span>

#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// Waits for a device's work so far, and copies some of its values to the host.
inline void read_back(Cpu& /*device*/, const double* from, std::span<double> to) {
  std::copy_n(from, to.size(), to.begin());
}
void read_back(Cuda& device, const double* from, std::span<double> to);

}  // namespace vlasta::inline codelets
