#include "runtime/runtime.hpp"

#include <starpu.h>
#include <starpu_mpi.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

#include "runtime/cost_model.hpp"
#include "runtime/host_transport.hpp"
#include "runtime/run_ahead.hpp"
#include "runtime/shortcuts.hpp"
#include "runtime/task_buffers.hpp"
#include "runtime/trace_recorder.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#include "runtime/gpu_transport.hpp"
#endif

namespace vlasta::inline runtime {

/// All the tasks of one codelet.
struct TaskKind {
  starpu_codelet codelet{};
  starpu_perfmodel model{};
  CostModel cost;
  std::atomic<std::int64_t> cpu_runs = 0;
  std::atomic<std::int64_t> cuda_runs = 0;
};

namespace {

double* allocate_on_gpu(std::size_t size) {
  const std::uintptr_t address =
      starpu_malloc_on_node(starpu_worker_get_local_memory_node(), size * sizeof(double));
  if (address == 0) throw std::runtime_error("not enough memory on the GPU");
  return reinterpret_cast<double*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void free_on_gpu(std::span<double> values) {
  starpu_free_on_node(starpu_worker_get_local_memory_node(),
                      reinterpret_cast<std::uintptr_t>(values.data()), values.size_bytes());
}

#if VLASTA_CUDA
/// Scratch may grow when the GPU is full. StarPU is told, and evicts tiles to make up for it.
void resize_scratch(Cuda& device, std::size_t size) {
  const unsigned node = starpu_worker_get_local_memory_node();
  check(cudaFree(device.scratch.data()));
  starpu_memory_deallocate(node, std::exchange(device.scratch, {}).size_bytes());
  void* values = nullptr;
  check(cudaMalloc(&values, size * sizeof(double)));
  device.scratch = {static_cast<double*>(values), size};
  starpu_memory_allocate(node, device.scratch.size_bytes(), STARPU_MEMORY_OVERFLOW);
}
#else
void resize_scratch(Cuda& /*device*/, std::size_t /*size*/) {}
#endif

}  // namespace

struct Runtime::State {
  State(const World& world, const WorkerOptions& options)
      : workers(world, options),
        host_transport(world, options.gpus.empty() && takes_shortcut("host_transport")) {}

  template <class Action>
  void guard(const Action& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  }

  // Declared first, since StarPU reads them until it has stopped.
  std::map<std::string, TaskKind, std::less<>> kinds;
  Workers workers;
  HostTransport host_transport;
#if VLASTA_CUDA
  std::optional<GpuTransport> gpu_transport;
#endif
  std::shared_ptr<RunAhead> run_ahead;
  std::map<int, Cuda> gpus;  // By worker.
  std::map<int, std::unique_ptr<HostMemory>> cpu_scratch;
  std::size_t cpu_scratch_size = 0;
  std::size_t cuda_scratch_size = 0;
  double gpu_bytes_per_second = 0;
  std::optional<TraceRecorder> recorder;
  std::map<std::pair<int, int>, std::int64_t> messages;  ///< So far, by sender and receiver.
  double sent_bytes = 0;
  mutable std::mutex failure_mutex;
  std::exception_ptr failure;
};

namespace {

struct Submitted {
  std::unique_ptr<Task> task;
  TaskBuffers buffers;
  Runtime::State& state;
  TaskKind& kind;
  Timing* timing;
};

void run_on_cpu(void** replicas, void* argument) {
  Submitted& job = *static_cast<Submitted*>(argument);
  const int worker = starpu_worker_get_id();
  Cpu device{job.state.cpu_scratch.at(worker)->values()};
  const double start = now_in_microseconds();
  job.state.guard([&] { job.task->run(device, job.buffers.replicas(replicas)); });
  const double end = now_in_microseconds();
  job.kind.cost.observe_cpu(job.task->bytes, end - start);
  if (job.timing != nullptr) *job.timing = {worker, start, end};
  ++job.kind.cpu_runs;
  Workers::note_busy();
}

#if VLASTA_CUDA
void run_on_cuda(void** replicas, void* argument) {
  const Submitted& job = *static_cast<Submitted*>(argument);
  const int worker = starpu_worker_get_id();
  Cuda& device = job.state.gpus.at(worker);
  job.state.guard([&] {
    const GpuTimer timer(job.timing, device.stream);
    job.task->run(device, replicas);
    check(cudaGetLastError());
    for (std::size_t use = 0; job.state.run_ahead && use < job.task->uses.size(); ++use) {
      if (job.task->uses[use].mode != Mode::read) job.state.run_ahead->note_written(replicas[use]);
    }
  });
  ++job.kind.cuda_runs;
}
#endif

double predict_microseconds(starpu_task* task, starpu_perfmodel_arch* arch, unsigned /*variant*/) {
  const Submitted& job = *static_cast<Submitted*>(task->cl_arg);
  return arch->devices[0].type == STARPU_CUDA_WORKER
             ? CostModel::gpu_microseconds(job.task->bytes, job.state.gpu_bytes_per_second)
             : job.kind.cost.cpu_microseconds(job.task->bytes);
}

TaskKind& kind_named(Runtime::State& state, const char* name) {
  if (const auto known = state.kinds.find(name); known != state.kinds.end()) return known->second;
  TaskKind& kind = state.kinds[name];
  kind.model.type = STARPU_PER_ARCH;
  kind.model.arch_cost_function = predict_microseconds;
  starpu_codelet_init(&kind.codelet);
  kind.codelet.name = name;
  kind.codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
  kind.codelet.model = &kind.model;
  kind.codelet.cpu_funcs[0] = run_on_cpu;
#if VLASTA_CUDA
  kind.codelet.cuda_funcs[0] = run_on_cuda;
  kind.codelet.cuda_flags[0] = state.run_ahead ? 0 : STARPU_CUDA_ASYNC;
#endif
  return kind;
}

}  // namespace

Runtime::Runtime(const World& world, const WorkerOptions& options)
    : world_(world), state_(std::make_unique<State>(world, options)) {
  for (int worker = 0; worker < static_cast<int>(starpu_worker_get_count()); ++worker) {
    if (starpu_worker_get_type(worker) == STARPU_CUDA_WORKER) {
      const int index = static_cast<int>(state_->gpus.size());
      state_->gpus[worker].index = index;
      state_->gpu_bytes_per_second = options.gpus[index].bytes_per_second;
    } else {
      state_->cpu_scratch[worker] = std::make_unique<HostMemory>(0);
    }
  }
#if VLASTA_CUDA
  on_each_gpu([&](Cuda& device) {
    if (options.has_lone_gpu && takes_shortcut("run_ahead"))
      state_->run_ahead = std::make_shared<RunAhead>();
    device.stream =
        state_->run_ahead ? state_->run_ahead->stream() : starpu_cuda_get_local_stream();
  });
  if (options.sends_between_gpus && !state_->workers.has_direct_links() &&
      takes_shortcut("gpu_transport"))
    state_->gpu_transport.emplace(world, options.gpus[0].id);
#endif
  if (options.traced) {
    state_->recorder.emplace(world);
    on_each_gpu([&](Cuda& device) { state_->recorder->start_gpu_clock(device); });
  }
}

Runtime::Runtime(const World& world) : world_(world), dry_run_(DryRun::current()) {}

Runtime::~Runtime() {
  if (state_ && starpu_is_initialized() != 0) release_gpus();
}

void Runtime::count(const Task& task) {
  Usage& usage = dry_run_->usage;
  double tile_bytes = 0;
  for (const auto [buffer, mode] : task.uses)
    tile_bytes += buffer->is_tile_ ? static_cast<double>(buffer->size() * sizeof(double)) : 0;
  usage.largest_task_bytes = std::max(usage.largest_task_bytes, tile_bytes);
  usage.memory_traffic_bytes += task.bytes;
  usage.needs_cpu = usage.needs_cpu || !task.has_cuda;
  ++usage.tasks;
}

void Runtime::enqueue(const TaskOptions& options, std::unique_ptr<Task> task) {
  if (is_dry()) return count(*task);
  TaskKind& kind = kind_named(*state_, task->name);
  starpu_task* submitted = starpu_task_create();
  submitted->cl = &kind.codelet;
  TaskBuffers buffers(task->uses, *submitted);
  submitted->priority = std::min(options.priority, starpu_sched_get_max_priority());
  const Place place = task->has_cuda ? options.place : Place::cpu;
  if (place != Place::anywhere) submitted->where = place == Place::cpu ? STARPU_CPU : STARPU_CUDA;
  Timing* timing = state_->recorder ? state_->recorder->add_task(*task, options) : nullptr;
  submitted->cl_arg = new Submitted{std::move(task), std::move(buffers), *state_, kind, timing};
  submitted->callback_arg = submitted->cl_arg;
  submitted->callback_func = [](void* job) { delete static_cast<Submitted*>(job); };
  if (starpu_task_submit(submitted) != 0) {
    throw std::runtime_error(std::string("no worker can run ") + kind.codelet.name);
  }
}

/// The two directions take turns with the tags, since a message's receipt goes back under its tag.
std::int64_t Runtime::next_tag(int from, int to) {
  return 2 * state_->messages[{from, to}]++ + (from < to ? 1 : 0);
}

void Runtime::share(Buffer* source, int from, Buffer* target, int to) {
  if (is_dry() || (world_.rank() != from && world_.rank() != to)) return;
  state_->host_transport.share(world_.rank() == from ? *source : *target, from, to);
}

void Runtime::hand_back(Buffer* source, int from, Buffer* target, int to) {
  if (world_.rank() == to && target->is_shared_)
    state_->host_transport.send(*target, from, next_tag(to, from), 2);
  if (world_.rank() == from && source != nullptr && source->is_shared_)
    state_->host_transport.receive(*source, to, next_tag(to, from), nullptr);
}

void Runtime::move(Buffer* source, int from, Buffer* target, int to, int priority) {
  if (world_.rank() != from && world_.rank() != to) return;
  const double sent = world_.rank() == from ? static_cast<double>(source->size()) : 0;
  (is_dry() ? dry_run_->usage.sent_bytes : state_->sent_bytes) += sizeof(double) * sent;
  if (is_dry()) {
    dry_run_->usage.sent_to[to] += sizeof(double) * sent;
    return;
  }
  const std::int64_t message = next_tag(from, to);
  const std::int64_t traced_as = (message * world_.size() + from) * world_.size() + to;
  if (world_.rank() == from) {
    if (state_->recorder) state_->recorder->add_send(traced_as, *source);
    if (state_->host_transport.carries(*source, to))
      return state_->host_transport.send(*source, to, message, priority);
#if VLASTA_CUDA
    if (state_->gpu_transport && state_->gpu_transport->carries(*source, to))
      return state_->gpu_transport->send(*source, to, message, priority);
#endif
    starpu_mpi_isend_detached_prio(source->handle_, to, message, priority, world_.communicator(),
                                   nullptr, nullptr);
  }
  if (world_.rank() == to) {
    double* arrival =
        state_->recorder ? state_->recorder->add_receive(traced_as, from, *target) : nullptr;
    if (state_->host_transport.carries(*target, from))
      return state_->host_transport.receive(*target, from, message, arrival);
#if VLASTA_CUDA
    if (state_->gpu_transport && state_->gpu_transport->carries(*target, from))
      return state_->gpu_transport->receive(*target, from, message, arrival);
#endif
    starpu_mpi_irecv_detached(target->handle_, from, message, world_.communicator(), note_arrival,
                              arrival);
  }
}

Buffer::Home Runtime::home_of_messages() const {
  return !is_dry() && state_->workers.sends_from_gpus() ? Buffer::Home::none : Buffer::Home::host;
}

void Runtime::wait() {
  if (is_dry()) return;
  if (world_.size() > 1) {
    starpu_mpi_wait_for_all(world_.communicator());
  } else {
    starpu_task_wait_for_all();
  }
  if (state_->run_ahead) on_each_gpu([](Cuda&) {});
  check_tasks();
}

void Runtime::check_tasks() const {
  if (is_dry()) return;
  const std::scoped_lock lock(state_->failure_mutex);
  if (state_->failure) std::rethrow_exception(state_->failure);
}

void Runtime::reserve_scratch(std::size_t cpu_size, std::size_t cuda_size) {
  if (is_dry()) {
    const auto raise = [](double& bytes, std::size_t size) {
      bytes = std::max(bytes, static_cast<double>(size * sizeof(double)));
    };
    raise(dry_run_->usage.cpu_scratch_bytes, cpu_size);
    return raise(dry_run_->usage.gpu_scratch_bytes, cuda_size);
  }
  if (cpu_size > state_->cpu_scratch_size) {
    starpu_task_wait_for_all();
    state_->cpu_scratch_size = cpu_size;
    for (auto& [worker, scratch] : state_->cpu_scratch)
      scratch = std::make_unique<HostMemory>(cpu_size);
  }
  if (cuda_size > state_->cuda_scratch_size) {
    starpu_task_wait_for_all();
    state_->cuda_scratch_size = cuda_size;
    on_each_gpu([&](Cuda& device) { resize_scratch(device, cuda_size); });
  }
}

void Runtime::reserve_spares(std::size_t capacity, int count) {
  const int more = std::max(count - spares_[capacity], 0);
  spares_[capacity] += more;
  if (is_dry())
    return dry_run_->hold(&Usage::spare_bytes,
                          static_cast<double>(more * capacity * sizeof(double)));
  starpu_task_wait_for_all();
  on_each_gpu([&](Cuda& device) {
    std::vector<double*>& spares = device.spares[capacity];
    while (std::ssize(spares) < count) spares.push_back(allocate_on_gpu(capacity));
  });
}

void Runtime::on_each_gpu(const std::function<void(Cuda&)>& action) {
  if (is_dry() || state_->gpus.empty()) return;
  std::function<void()> guarded = [&] {
    state_->guard([&] {
      Cuda& device = state_->gpus.at(starpu_worker_get_id());
      action(device);
#if VLASTA_CUDA
      check(cudaStreamSynchronize(device.stream));
#endif
    });
  };
  starpu_execute_on_each_worker([](void* call) { (*static_cast<std::function<void()>*>(call))(); },
                                &guarded, STARPU_CUDA);
  check_tasks();
}

void Runtime::begin_step(std::int64_t step, bool traced) {
  if (is_dry() || !state_->recorder) return;
  // Copies are noted when they happen, not when submitted, so a window starts and ends drained.
  if (traced != state_->recorder->traced()) wait();
  state_->recorder->begin_step(step, traced);
}

Trace Runtime::collect_trace() {
  wait();
  if (!state_->recorder) return {};
  on_each_gpu([&](Cuda& device) { state_->recorder->resolve_gpu_times(device); });
  return state_->recorder->collect();
}

void Runtime::stop_and_write_paje(const std::filesystem::path& file) {
  release_gpus();
  state_->workers.stop_and_write_paje(file);
}

void Runtime::release_gpus() {
  starpu_task_wait_for_all();
#if VLASTA_CUDA
  state_->gpu_transport.reset();
#endif
  state_->failure = nullptr;
  state_->recorder.reset();
  on_each_gpu([](Cuda& device) {
    resize_scratch(device, 0);
    for (const auto& [capacity, spares] : device.spares) {
      for (double* spare : spares) free_on_gpu({spare, capacity});
    }
  });
  state_->run_ahead.reset();
  state_->gpus.clear();
}

Activity Runtime::activity() const {
  Activity activity{.tasks = {}, .sent_bytes = state_->sent_bytes};
  activity.core_wait_share = state_->workers.core_wait_share();
  for (const auto& [name, kind] : state_->kinds) {
    activity.tasks[name] = {kind.cpu_runs, kind.cuda_runs};
  }
#if VLASTA_CUDA
  if (world_.size() > 1 && !state_->gpus.empty()) {
    const bool maps = state_->gpu_transport && state_->gpu_transport->has_peers();
    activity.gpu_messages =
        maps ? "mapped" : (state_->workers.sends_from_gpus() ? "direct" : "host");
  }
#endif
  return activity;
}

}  // namespace vlasta::inline runtime
