#include "runtime/buffer.hpp"

#include <starpu.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "runtime/phases.hpp"
#include "runtime/range.hpp"
#include "runtime/run_ahead.hpp"
#include "runtime/shortcuts.hpp"
#include "runtime/trace_recorder.hpp"

namespace vlasta::inline runtime {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

#if VLASTA_CUDA
template <cudaMemcpyKind Kind>
int copy_async(void* from_interface, unsigned from_node, void* to_interface, unsigned to_node,
               cudaStream_t stream) {
  const auto& from = *static_cast<starpu_vector_interface*>(from_interface);
  const auto& to = *static_cast<starpu_vector_interface*>(to_interface);
  const std::size_t bytes = from.nx * from.elemsize;
  RunAhead::catch_up(stream, Kind == cudaMemcpyDeviceToHost ? from_interface : nullptr);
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

HostMemory::HostMemory(std::size_t size, bool cpu_only) : size_(size) {
  if (dry_run_ != nullptr) {
    dry_run_->hold(&Usage::host_bytes, sizeof(double) * static_cast<double>(size));
    return;
  }
  values();
  if (cpu_only && takes_shortcut("phases")) phases_ = std::make_unique<Phases>();
}

std::span<double> HostMemory::values() const {
  if (values_ != nullptr) return {values_, size_};
  const std::size_t bytes = std::max<std::size_t>(size_, 1) * sizeof(double);
  const std::size_t alignment = bytes >= huge_page ? huge_page : 1;
  const std::size_t mapped = round_up(bytes, alignment) + alignment - 1;
  void* start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {static_cast<std::byte*>(start), mapped};
  if (alignment == huge_page) madvise(start, mapped, MADV_HUGEPAGE);
  std::size_t space = mapped;
  values_ = static_cast<double*>(std::align(alignment, bytes, start, space));
  return {values_, size_};
}

HostMemory::~HostMemory() {
  phases_.reset();  // This waits for the tasks.
  if (dry_run_ != nullptr)
    dry_run_->hold(&Usage::host_bytes, sizeof(double) * -static_cast<double>(size_));
  if (pinned_) starpu_memory_unpin(values_, size_ * sizeof(double));
  if (frees_shared_pages_) madvise(values_, size_ * sizeof(double), MADV_REMOVE);
  if (values_ != nullptr) munmap(mapping_.data(), mapping_.size());
}

void HostMemory::pin() {
  if (pinned_ || size_ == 0 || dry_run_ != nullptr) return;
  pinned_ = starpu_memory_pin(values_, size_ * sizeof(double)) == 0;
}

template <class Value>
HostView<Value>::~HostView() {
  if (handle_ != nullptr) starpu_data_release(handle_);
}
template class HostView<double>;
template class HostView<const double>;

Buffer::Buffer(std::size_t size, Home home)
    : memory_(std::make_shared<HostMemory>(size)), size_(size) {
  enrol(size, home);
  if (home == Home::host) memory_->pin();
}

Buffer::Buffer(std::span<const double> constant) : Buffer(constant.size()) {
  if (handle_ == nullptr) return;
  std::ranges::copy(constant, values().begin());
  // StarPU would remember every reader until the next writer, which never comes.
  starpu_data_set_sequential_consistency_flag(handle_, 0);
}

Buffer::Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
               std::size_t capacity)
    : memory_(std::move(memory)), offset_(offset), size_(size), is_tile_(true) {
  enrol(capacity);
}

void Buffer::count(double sign) const {
  DryRun& dry_run = *memory_->dry_run_;
  dry_run.hold(&Usage::buffers, sign);
  dry_run.hold(is_tile_ ? &Usage::tile_bytes : &Usage::small_bytes,
               sign * sizeof(double) * static_cast<double>(size_));
}

void Buffer::enrol(std::size_t capacity, Home home) {
  if (memory_->dry_run_ != nullptr) return count(1);
  if (memory_->phases_) return;
  starpu_vector_interface vector{};
  vector.id = STARPU_VECTOR_INTERFACE_ID;
  if (home == Home::host)
    vector.ptr = vector.dev_handle = reinterpret_cast<std::uintptr_t>(values().data());
  vector.nx = static_cast<decltype(vector.nx)>(size_);
  vector.elemsize = sizeof(double);
  vector.allocsize = capacity * sizeof(double);
  starpu_data_register(&handle_, home == Home::host ? STARPU_MAIN_RAM : -1, &vector,
                       vector_operations());
}

Buffer::~Buffer() {
  if (memory_->dry_run_ != nullptr) count(-1);
  if (handle_ != nullptr) starpu_data_unregister_no_coherency(handle_);
}

void Buffer::acquire(bool writes) {
  if (memory_->phases_) memory_->phases_->wait();
  if (handle_ != nullptr) starpu_data_acquire(handle_, writes ? STARPU_W : STARPU_R);
}

HostView<const double> Buffer::read() {
  acquire(false);
  return {handle_, values()};
}

void Buffer::read_then(std::function<void(HostView<const double>)> use) {
  if (handle_ == nullptr) return use(read());
  using Call = std::function<void()>;
  const auto call_once = [](void* call) { (*std::unique_ptr<Call>(static_cast<Call*>(call)))(); };
  starpu_data_acquire_cb(handle_, STARPU_R, call_once,
                         new Call([use = std::move(use), handle = handle_, values = values()] {
                           use({handle, values});
                         }));
}

HostView<double> Buffer::overwrite() {
  acquire(true);
  return {handle_, values()};
}

void Buffer::move_to_host() {
  if (handle_ == nullptr) return;
  // The first makes it the next to be evicted, should a GPU need room before the second is done.
  starpu_data_wont_use(handle_);
  const auto release = [](void* handle) {
    starpu_data_release(static_cast<starpu_data_handle_t>(handle));
  };
  starpu_data_acquire_cb(handle_, STARPU_RW, release, handle_);
}

}  // namespace vlasta::inline runtime
