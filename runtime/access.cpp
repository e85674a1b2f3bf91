#include "runtime/access.hpp"

#include <starpu.h>

#include <cstdint>
#include <utility>

namespace vlasta::inline runtime {
namespace {

starpu_vector_interface& vector_of(Replica replica) {
  return *static_cast<starpu_vector_interface*>(replica);
}

}  // namespace

std::span<double> values_of(Replica replica) {
  const starpu_vector_interface& vector = vector_of(replica);
  return {reinterpret_cast<double*>(vector.ptr), vector.nx};  // NOLINT(performance-no-int-to-ptr)
}

std::span<double*> spares_for(Cuda& device, Replica replica) {
  return device.spares.at(vector_of(replica).allocsize / sizeof(double));
}

void swap_memory(Replica replica, double*& spare) {
  double* const written = std::exchange(spare, values_of(replica).data());
  starpu_vector_interface& vector = vector_of(replica);
  vector.ptr = vector.dev_handle = reinterpret_cast<std::uintptr_t>(written);
}

}  // namespace vlasta::inline runtime
