#include "runtime/gpu_transport.hpp"

#include <starpu_mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cmath>

#include "runtime/access.hpp"
#include "runtime/cuda_check.hpp"
#include "runtime/timing.hpp"

namespace vlasta::inline runtime {
namespace {

/// Smaller buffers take less time through MPI than the two notes take to arrive.
constexpr std::size_t least_mapped_size = 1 << 16;

struct Transfer {
  GpuTransport::Slot& slot;
  double* arrival = nullptr;
};

cudaIpcMemHandle_t& handle_in(Replica note) {
  static_assert(sizeof(cudaIpcMemHandle_t) == 8 * sizeof(double));
  return *reinterpret_cast<cudaIpcMemHandle_t*>(values_of(note).data());
}

void copy_to_outbox(void** replicas, void* argument) {
  void*& memory = static_cast<Transfer*>(argument)->slot.memory;
  const std::span<double> source = values_of(replicas[0]);
  if (memory == nullptr) {
    check(cudaMalloc(&memory, source.size_bytes()));
    check(cudaIpcGetMemHandle(&handle_in(replicas[1]), memory));
  }
  check(cudaMemcpyAsync(memory, source.data(), source.size_bytes(), cudaMemcpyDefault,
                        starpu_cuda_get_local_stream()));
}

void copy_from_outbox(void** replicas, void* argument) {
  void*& memory = static_cast<Transfer*>(argument)->slot.memory;
  const std::span<double> target = values_of(replicas[0]);
  if (memory == nullptr)
    check(cudaIpcOpenMemHandle(&memory, handle_in(replicas[1]), cudaIpcMemLazyEnablePeerAccess));
  check(cudaMemcpyAsync(target.data(), memory, target.size_bytes(), cudaMemcpyDefault,
                        starpu_cuda_get_local_stream()));
}

starpu_codelet copying(const char* name, starpu_cuda_func_t function,
                       starpu_data_access_mode mode) {
  starpu_codelet codelet{};
  codelet.name = name;
  codelet.cuda_funcs[0] = function;
  codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
  codelet.nbuffers = 2;
  codelet.modes[0] = mode;
  codelet.modes[1] = STARPU_RW;
  codelet.specific_nodes = 1;
  codelet.nodes[0] = STARPU_SPECIFIC_NODE_LOCAL;
  codelet.nodes[1] = STARPU_MAIN_RAM;
  return codelet;
}

starpu_codelet posting = copying("message_post", copy_to_outbox, STARPU_R);
starpu_codelet collecting = copying("message_collect", copy_from_outbox, STARPU_W);

void submit_copy(starpu_codelet& codelet, starpu_data_handle_t buffer, starpu_data_handle_t note,
                 Transfer transfer) {
  starpu_task* task = starpu_task_create();
  task->cl = &codelet;
  task->handles[0] = buffer;
  task->handles[1] = note;
  task->priority = std::min(2, starpu_sched_get_max_priority());
  task->cl_arg = task->callback_arg = new Transfer(transfer);
  task->callback_func = [](void* argument) {
    const std::unique_ptr<Transfer> done(static_cast<Transfer*>(argument));
    if (done->arrival != nullptr) *done->arrival = now_in_microseconds();
  };
  if (starpu_task_submit(task) != 0) throw std::runtime_error("no GPU can copy a message");
}

template <class Value>
using CudaMemory = std::unique_ptr<Value, cudaError_t (*)(void*)>;

CudaMemory<char> on_gpu(std::size_t bytes) {
  char* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

}  // namespace

GpuTransport::GpuTransport(const World& world, int gpu) : world_(world), gpu_(gpu) {
  const int first = world.rank() - world.rank_on_host();
  check(cudaSetDevice(gpu));
  const CudaMemory<char> own = on_gpu(1);
  cudaIpcMemHandle_t handle{};
  bool can_map = cudaIpcGetMemHandle(&handle, own.get()) == cudaSuccess;
  const std::vector<std::string> handles = world.gather({handle.reserved, sizeof(handle)});
  for (int rank = first; can_map && rank < first + world.size_on_host(); ++rank) {
    if (rank == world.rank()) continue;
    void* mapped = nullptr;
    std::ranges::copy(handles[rank], handle.reserved);
    can_map =
        cudaIpcOpenMemHandle(&mapped, handle, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess &&
        cudaIpcCloseMemHandle(mapped) == cudaSuccess;
  }
  cudaGetLastError();
  if (world.max(can_map ? 0 : 1) == 0) peers_ = {first, first + world.size_on_host()};
}

GpuTransport::~GpuTransport() {
  starpu_mpi_wait_for_all(world_.communicator());
  cudaSetDevice(gpu_);
  const auto release = [](Rings& rings, cudaError_t (*how)(void*)) {
    for (auto& [key, ring] : rings) {
      for (const Slot& slot : ring.slots) {
        if (slot.memory != nullptr) how(slot.memory);
      }
    }
  };
  release(incoming_, cudaIpcCloseMemHandle);
  world_.barrier();
  release(outgoing_, cudaFree);
}

bool GpuTransport::carries(const Buffer& buffer, int other_rank) const {
  return buffer.size() >= least_mapped_size && peers_.contains(other_rank);
}

void GpuTransport::send(Buffer& source, int to, std::int64_t message, int priority) {
  Slot& slot = outgoing_[{to, source.size()}].next();
  starpu_data_handle_t note = slot.note.handle_;
  submit_copy(posting, source.handle_, note, {slot});
  starpu_mpi_isend_detached_prio(note, to, message, priority, world_.communicator(), nullptr,
                                 nullptr);
  starpu_mpi_irecv_detached(note, to, message, world_.communicator(), nullptr, nullptr);
}

void GpuTransport::receive(Buffer& target, int from, std::int64_t message, double* arrival) {
  Slot& slot = incoming_[{from, target.size()}].next();
  starpu_data_handle_t note = slot.note.handle_;
  starpu_mpi_irecv_detached(note, from, message, world_.communicator(), nullptr, nullptr);
  submit_copy(collecting, target.handle_, note, {slot, arrival});
  starpu_mpi_isend_detached(note, from, message, world_.communicator(), nullptr, nullptr);
}

double speedup_of_direct_messages([[maybe_unused]] const World& world, [[maybe_unused]] int gpu) {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  if (world.max(MPIX_Query_cuda_support() != 0 ? 0 : 1) == 1) return 0;
  constexpr int bytes = 8 << 20;
  check(cudaSetDevice(gpu));
  const CudaMemory<char> device = on_gpu(2L * bytes);
  char* pinned = nullptr;
  check(cudaMallocHost(&pinned, 2L * bytes));
  const CudaMemory<char> host(pinned, cudaFreeHost);
  // Half way round, so that most pairs are on two hosts if there are several.
  const int size = world.size();
  const auto exchange = [&](char* memory) {
    MPI_Sendrecv(memory, bytes, MPI_CHAR, (world.rank() + size / 2) % size, 0, memory + bytes,
                 bytes, MPI_CHAR, (world.rank() + size - size / 2) % size, 0, world.communicator(),
                 MPI_STATUS_IGNORE);
  };
  const auto microseconds = [&](const auto& way) {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (int attempt = 0; attempt < 3; ++attempt) {
      const double start = now_in_microseconds();
      way();
      least = std::min(least, world.max(std::llround(now_in_microseconds() - start)));
    }
    return least;
  };
  const std::int64_t staged = microseconds([&] {
    check(cudaMemcpy(pinned, device.get(), bytes, cudaMemcpyDefault));
    exchange(pinned);
    check(cudaMemcpy(device.get() + bytes, pinned + bytes, bytes, cudaMemcpyDefault));
  });
  return static_cast<double>(staged) /
         static_cast<double>(microseconds([&] { exchange(device.get()); }));
#else
  return 0;
#endif
}

}  // namespace vlasta::inline runtime
