#include "runtime/buffer.hpp"

#include <starpu.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "runtime/range.hpp"
#include "runtime/run_ahead.hpp"
#include "runtime/trace_recorder.hpp"

namespace vlasta {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

#if VLASTA_CUDA
template <cudaMemcpyKind Kind>
int copy_async(void* from_interface, unsigned from_node, void* to_interface, unsigned to_node,
               cudaStream_t stream) {
  const auto& from = *static_cast<starpu_vector_interface*>(from_interface);
  const auto& to = *static_cast<starpu_vector_interface*>(to_interface);
  const std::size_t bytes = from.nx * from.elemsize;
  RunAhead::catch_up(stream);
  const GpuTimer timer(TraceRecorder::add_copy(from_node, to_node, bytes), stream);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  return starpu_cuda_copy_async_sync(reinterpret_cast<void*>(from.ptr), from_node,
                                     reinterpret_cast<void*>(to.ptr), to_node, bytes, stream, Kind);
  // NOLINTEND(performance-no-int-to-ptr)
}
#endif

/// StarPU's vector, with copies that a trace can time on the device.
starpu_data_interface_ops* vector_operations() {
  static starpu_data_copy_methods copies = *starpu_interface_vector_ops.copy_methods;
  static starpu_data_interface_ops operations = [] {
#if VLASTA_CUDA
    copies.ram_to_cuda_async = copy_async<cudaMemcpyHostToDevice>;
    copies.cuda_to_ram_async = copy_async<cudaMemcpyDeviceToHost>;
    copies.cuda_to_cuda_async = copy_async<cudaMemcpyDeviceToDevice>;
#endif
    starpu_data_interface_ops timed = starpu_interface_vector_ops;
    timed.copy_methods = &copies;
    return timed;
  }();
  return &operations;
}

}  // namespace

HostMemory::HostMemory(std::size_t size) {
  const std::size_t bytes = std::max<std::size_t>(size, 1) * sizeof(double);
  const std::size_t alignment = bytes >= huge_page ? huge_page : 1;
  const std::size_t mapped = round_up(bytes, alignment) + alignment - 1;
  void* start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {static_cast<std::byte*>(start), mapped};
  if (alignment == huge_page) madvise(start, mapped, MADV_HUGEPAGE);
  std::size_t space = mapped;
  values_ = {static_cast<double*>(std::align(alignment, bytes, start, space)), size};
}

HostMemory::~HostMemory() {
  if (pinned_) starpu_memory_unpin(values_.data(), values_.size_bytes());
  munmap(mapping_.data(), mapping_.size());
}

void HostMemory::pin() {
  if (pinned_ || values_.empty()) return;
  pinned_ = starpu_memory_pin(values_.data(), values_.size_bytes()) == 0;
}

template <class Value>
HostView<Value>::~HostView() {
  if (handle_ != nullptr) starpu_data_release(handle_);
}
template class HostView<double>;
template class HostView<const double>;

Buffer::Buffer(std::size_t size) : Buffer(std::make_shared<HostMemory>(size), 0, size, size) {
  memory_->pin();
}

Buffer::Buffer(std::span<const double> values) : Buffer(values.size()) {
  std::ranges::copy(values, values_.begin());
  // StarPU would remember every reader until the next writer, which never comes.
  starpu_data_set_sequential_consistency_flag(handle_, 0);
}

Buffer::Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
               std::size_t capacity)
    : memory_(std::move(memory)), values_(memory_->values().subspan(offset, size)) {
  starpu_vector_interface vector{};
  vector.id = STARPU_VECTOR_INTERFACE_ID;
  vector.ptr = vector.dev_handle = reinterpret_cast<std::uintptr_t>(values_.data());
  vector.nx = static_cast<decltype(vector.nx)>(size);
  vector.elemsize = sizeof(double);
  vector.allocsize = capacity * sizeof(double);
  starpu_data_register(&handle_, STARPU_MAIN_RAM, &vector, vector_operations());
}

Buffer::Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
               std::shared_ptr<Phases> phases)
    : memory_(std::move(memory)),
      values_(memory_->values().subspan(offset, size)),
      phases_(std::move(phases)) {}

Buffer::~Buffer() {
  if (handle_ != nullptr) starpu_data_unregister_no_coherency(handle_);
}

void Buffer::acquire(bool writes) {
  if (phases_) return phases_->wait();
  starpu_data_acquire(handle_, writes ? STARPU_W : STARPU_R);
}

HostView<const double> Buffer::read() {
  acquire(false);
  return {handle_, values_};
}

HostView<double> Buffer::overwrite() {
  acquire(true);
  return {handle_, values_};
}

void Buffer::move_to_host() {
  // The first makes it the next to be evicted, should a GPU need room before the second is done.
  starpu_data_wont_use(handle_);
  const auto release = [](void* handle) {
    starpu_data_release(static_cast<starpu_data_handle_t>(handle));
  };
  starpu_data_acquire_cb(handle_, STARPU_RW, release, handle_);
}

}  // namespace vlasta
