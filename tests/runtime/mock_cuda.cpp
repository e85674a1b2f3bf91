// Stands in for the CUDA runtime, in Vlasta and in StarPU, as far as starting workers goes.
#include "tests/runtime/mock_cuda.hpp"

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace vlasta::mock_cuda {
namespace {

std::string shown;
std::mutex mutex;
std::set<char> with_context;
std::atomic<int> reset_count = 0;
thread_local int current = 0;

cudaError_t touch() {
  const std::scoped_lock lock(mutex);
  with_context.insert(shown.at(current));
  return cudaSuccess;
}

cudaError_t allocate(void** address, std::size_t bytes) {
  *address = std::malloc(bytes);
  return touch();
}

cudaError_t release(void* address) {
  std::free(address);
  return touch();
}

}  // namespace

void show(const std::string& letters) {
  shown = letters;
  with_context.clear();
  reset_count = current = 0;
}

std::set<char> touched() {
  const std::scoped_lock lock(mutex);
  return with_context;
}

int resets() { return reset_count; }

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(shown.size());
  return cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* device, int id) {
  *device = {};
  device->major = 8;
  device->uuid.bytes[15] = shown.at(id);
  device->totalGlobalMem = static_cast<std::size_t>(memory_bytes);
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) {
  *value = 0;
  return cudaSuccess;
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) {
  *can = 0;
  return cudaSuccess;
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaSetDevice(int id) {
  current = id;
  return touch();
}
cudaError_t cudaDeviceReset() {
  ++reset_count;
  return touch();
}
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = static_cast<std::size_t>(memory_bytes);
  return touch();
}
cudaError_t cudaMalloc(void** address, std::size_t bytes) { return allocate(address, bytes); }
cudaError_t cudaMallocHost(void** address, std::size_t bytes) { return allocate(address, bytes); }
cudaError_t cudaHostAlloc(void** address, std::size_t bytes, unsigned) {
  return allocate(address, bytes);
}
cudaError_t cudaFree(void* address) { return release(address); }
cudaError_t cudaFreeHost(void* address) { return release(address); }
cudaError_t cudaHostRegister(void*, std::size_t, unsigned) { return touch(); }
cudaError_t cudaHostUnregister(void*) { return touch(); }
cudaError_t cudaMemset(void*, int, std::size_t) { return touch(); }
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind) {
  std::memcpy(to, from, bytes);
  return touch();
}
cudaError_t cudaDeviceSynchronize() { return touch(); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned) { return touch(); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return touch(); }
cudaError_t cudaStreamQuery(cudaStream_t) { return touch(); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return touch(); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return touch(); }
cudaError_t cudaEventDestroy(cudaEvent_t) { return touch(); }
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter,
// readability-inconsistent-declaration-parameter-name)

}  // namespace vlasta::mock_cuda
