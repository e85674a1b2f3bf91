#include "runtime/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <starpu.h>
#include <starpu_mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "runtime/backoff.hpp"
#include "runtime/bus_figures.hpp"
#include "runtime/gpu_transport.hpp"
#include "runtime/shortcuts.hpp"

namespace vlasta::inline runtime {
namespace {

namespace fs = std::filesystem;

#ifdef STARPU_USE_FXT
constexpr bool has_fxt = true;
#else
constexpr bool has_fxt = false;
#endif

/// StarPU takes many settings from the environment alone, as it starts and as it stops. They are
/// set for just that long.
class ScopedEnvironment {
 public:
  explicit ScopedEnvironment(const Workers::Variables& variables) {
    for (const auto& [name, value] : variables) {
      const char* before = std::getenv(name.c_str());
      earlier_.emplace_back(name,
                            before != nullptr ? std::optional<std::string>(before) : std::nullopt);
      setenv(name.c_str(), value.c_str(), 1);
    }
  }
  ~ScopedEnvironment() {
    for (const auto& [name, value] : earlier_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

 private:
  std::vector<std::pair<std::string, std::optional<std::string>>> earlier_;
};

fs::path make_private_folder(const fs::path& parent, const std::string& prefix) {
  std::string name = parent / (prefix + "XXXXXX");
  return mkdtemp(name.data()) != nullptr ? name : "";
}

std::string host_name() {
  std::array<char, 64> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

/// By CUDA's number of each GPU.
std::vector<double> bus_rates(const std::vector<Gpu>& own, int shown) {
  std::vector<double> rates(shown);
  for (const Gpu& gpu : own) rates.at(gpu.id) = measure_bus_bytes_per_second(gpu.id);
  return rates;
}

/// CPU workers and the MPI thread pin memory and wait for copies, and CUDA would do that through
/// its first GPU. Only a message's callback runs on the latter, so the rank sends itself one.
void keep_other_threads_to(int gpu, const World& world) {
  if (gpu == 0) return;
  const auto choose = []([[maybe_unused]] void* id) {
#ifdef STARPU_USE_CUDA
    starpu_cuda_set_device(*static_cast<int*>(id));
#endif
  };
  starpu_execute_on_each_worker(choose, &gpu, STARPU_CPU);
  if (world.size() == 1) return;
  std::array<starpu_data_handle_t, 2> ends{};
  for (starpu_data_handle_t& end : ends) starpu_void_data_register(&end);
  starpu_mpi_irecv_detached(ends[0], world.rank(), 0, world.communicator(), choose, &gpu);
  starpu_mpi_isend_detached(ends[1], world.rank(), 0, world.communicator(), nullptr, nullptr);
  starpu_mpi_wait_for_all(world.communicator());
  for (starpu_data_handle_t end : ends) starpu_data_unregister(end);
}

void confine_this_thread(std::span<const int> cpus) {
  if (cpus.empty()) return;
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus) CPU_SET(cpu, &set);
  sched_setaffinity(0, sizeof(set), &set);
}

/// Workers that fill their cores get one each. Fewer are left to the operating system, since other
/// jobs may be sitting on the first cores.
void pin_workers(std::vector<int> cpus) {
  if (starpu_worker_get_count() != cpus.size()) return;
  const auto pin = [](void* list) {
    confine_this_thread(
        std::span(*static_cast<std::vector<int>*>(list)).subspan(starpu_worker_get_id(), 1));
  };
  starpu_execute_on_each_worker(pin, &cpus, STARPU_CPU | STARPU_CUDA);
}

thread_local Backoff worker_backoff(300, 500);

/// Until it sleeps, yielding hands its core to the submitting and the MPI thread.
unsigned rest_while_idle(void* /*unused*/) {
  if (!worker_backoff.found_nothing()) sched_yield();
  return 1;
}

Workers::Variables variables_for(const WorkerOptions& options, int ranks, const fs::path& folder) {
  Workers::Variables variables{{"STARPU_PERF_MODEL_DIR", folder / "models"},
                               {"STARPU_HOME", folder / "models"},
                               {"STARPU_HOSTNAME", host_name()}};
  const auto default_variable = [&](const char* name, const char* value) {
    if (std::getenv(name) == nullptr) variables[name] = value;
  };
  default_variable("STARPU_SILENT", "1");
  // Listing devices through these would wake every GPU, and StarPU asks CUDA itself.
  default_variable("HWLOC_COMPONENTS", "-opencl,-gl,-nvml,-cuda");
  if (options.keeps_links_clear) default_variable("STARPU_MPI_NDETACHED_SEND", "2");
  variables["STARPU_WORKERS_NOBIND"] = "1";
  variables["STARPU_WORKERS_GETBIND"] = "0";
  variables["STARPU_MPI_NOBIND"] = "1";
  variables["STARPU_NWORKER_PER_CUDA"] = "1";
  variables["STARPU_FXT_TRACE"] = options.traced && why_no_paje(ranks).empty() ? "1" : "0";
  // The other events come with every poll and every tile, and fill the buffer in seconds.
  // One of them also crashes StarPU's converter, for a task with more than 66 buffers.
  default_variable("STARPU_FXT_EVENTS", "USER|TASK|WORKER|DSM|MPI");
  variables["STARPU_FXT_PREFIX"] = folder.string() + "/";
  variables["STARPU_FXT_SUFFIX"] = "events";
  variables["STARPU_PREFETCH"] = options.prefetches ? "1" : "0";
  // Writing dirty tiles back ahead of need would make those that are meant to stay the first to go.
  variables["STARPU_MINIMUM_CLEAN_BUFFERS"] = options.prefetches ? "5" : "0";
  // StarPU takes GPU memory 32 MiB at a time, which a small cap cannot spare.
  const bool is_tight =
      std::ranges::any_of(options.gpus, [](const Gpu& gpu) { return gpu.free_bytes < 0x1p29; });
  variables["STARPU_SUBALLOCATOR"] = is_tight ? "0" : "1";
  for (const Gpu& gpu : options.gpus) {
    variables[fmt::format("STARPU_LIMIT_CUDA_{}_MEM", gpu.id)] =
        std::to_string(static_cast<long long>(gpu.free_bytes) >> 20);
  }
  return variables;
}

starpu_conf configuration(const WorkerOptions& options) {
  starpu_conf conf;
  starpu_conf_init(&conf);
  conf.precedence_over_environment_variables = 1;
  conf.sched_policy_name = options.policy.c_str();
  conf.ncpus = options.cpu_workers;
  conf.reserve_ncpus = 0;
  conf.nopencl = 0;
  conf.nhip = 0;
  conf.ncuda = static_cast<int>(options.gpus.size());
  conf.use_explicit_workers_cuda_gpuid = 1;
  for (int index = 0; index < conf.ncuda; ++index) {
    conf.workers_cuda_gpuid[index] = options.gpus[index].id;
  }
  conf.catch_signals = 0;
  conf.disable_asynchronous_copy = conf.disable_asynchronous_cuda_copy = 0;
  return conf;
}

class MutedErrors {
 public:
  MutedErrors() {
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }
  ~MutedErrors() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }

 private:
  int saved_ = dup(STDERR_FILENO);
};

std::string contents_of(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return contents.str();
}

/// Into `folder`, from each rank's events. StarPU has these calls only with FxT.
[[maybe_unused]] inline void write_paje(const std::vector<std::string>& events,
                                        const fs::path& folder) {
  starpu_fxt_options options;
  starpu_fxt_options_init(&options);
  std::vector<std::string> inputs(events.size());
  for (std::size_t rank = 0; rank < events.size(); ++rank) {
    inputs[rank] = folder / fmt::format("rank_{}", rank);
    std::ofstream(inputs[rank], std::ios::binary) << events[rank];
    options.filenames[options.ninputfiles++] = inputs[rank].data();
  }
  std::string output_folder = folder;
  options.dir = output_folder.data();
  {
    const MutedErrors muted;  // It remarks on every message whose ends it cannot put in order.
    starpu_fxt_generate_trace(&options);
  }
  starpu_fxt_options_shutdown(&options);
}

}  // namespace

Workers::Workers(const World& world, const WorkerOptions& options)
    : world_(world),
      folder_(make_private_folder(fs::absolute(fs::temp_directory_path()), "vlasta")) {
  if (folder_.empty()) throw std::runtime_error("cannot write a temporary folder; set TMPDIR");
  variables_ = variables_for(options, world.size(), folder_);
#if VLASTA_CUDA
  if (world.size() > 1 && !options.gpus.empty()) {
    const char* asked = std::getenv("STARPU_MPI_GPUDIRECT");
    if (asked == nullptr) direct_speedup_ = speedup_of_direct_messages(world, options.gpus[0].id);
    if (asked != nullptr && std::string_view(asked) != "0") direct_speedup_ = INFINITY;
    variables_["STARPU_MPI_GPUDIRECT"] = sends_from_gpus() ? "1" : "0";
  }
#endif
  // Even with no GPU workers, StarPU would wake every GPU. CUDA reads this once, for all of the
  // process.
  const bool hides_gpus = world.owns_process() && !gpus_were_found();
  if (hides_gpus) variables_["CUDA_VISIBLE_DEVICES"] = "";
  const ScopedEnvironment environment(variables_);
  write_bus_figures(variables_["STARPU_PERF_MODEL_DIR"], variables_["STARPU_HOSTNAME"],
                    bus_rates(options.gpus, hides_gpus ? 0 : shown_gpu_count()));
  starpu_fxt_autostart_profiling(1);  // Nothing else makes StarPU read STARPU_FXT_EVENTS.
  sched_getaffinity(0, sizeof(earlier_cpus_), &earlier_cpus_);
  confine_this_thread(options.cpus);

  starpu_conf conf = configuration(options);
  const int status = world.size() > 1
                         ? starpu_mpi_init_conf(nullptr, nullptr, 0, world.communicator(), &conf)
                         : starpu_init(&conf);
  world.make_errors_fatal();  // StarPU-MPI has just told MPI to return them.
  running_ = status == 0;
  if (!running_ || starpu_cuda_worker_get_count() != options.gpus.size()) {
    stop();
    fs::remove_all(folder_);
    throw std::runtime_error(fmt::format("StarPU could not start {} CPU and {} GPU workers ({})",
                                         options.cpu_workers, options.gpus.size(),
                                         describe_starpu()));
  }
  if (!options.gpus.empty()) keep_other_threads_to(options.gpus.front().id, world);
  pin_workers(options.cpus);
  starpu_execute_on_each_worker(
      [](void* watch) { static_cast<CoreWatch*>(watch)->add_this_thread(); }, &cores_,
      STARPU_CPU | STARPU_CUDA);
  if (takes_shortcut("idle_sleep"))
    idle_hook_ = starpu_idle_hook_register(rest_while_idle, nullptr);
}

Workers::~Workers() {
  stop();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Workers::stop() {
  if (!std::exchange(running_, false)) return;
  const ScopedEnvironment environment(variables_);
  sched_setaffinity(0, sizeof(earlier_cpus_), &earlier_cpus_);
  if (idle_hook_ >= 0) starpu_idle_hook_deregister(idle_hook_);
  if (world_.size() > 1) {
    starpu_mpi_shutdown_comm(world_.communicator());
  } else {
    starpu_shutdown();
  }
}

void Workers::stop_and_write_paje(const fs::path& file) {
  stop();
  if (!why_no_paje(world_.size()).empty()) return;
  std::string own_events;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.is_regular_file()) own_events = contents_of(entry.path());
  }
  const std::vector<std::string> events = world_.gather_on_root(own_events);
  if (!world_.is_root()) return;

  const ScopedEnvironment environment(variables_);
  if constexpr (has_fxt) write_paje(events, folder_);
  fs::copy_file(folder_ / "paje.trace", file, fs::copy_options::overwrite_existing);
}

void Workers::note_busy() { worker_backoff.found_work(); }

std::string why_no_paje(int ranks) {
  if (!has_fxt) return "this StarPU was built without FxT";
  if (ranks <= STARPU_FXT_MAX_FILES) return "";
  return fmt::format("StarPU writes it for at most {} ranks", STARPU_FXT_MAX_FILES);
}

std::string describe_starpu() {
  int major = 0;
  int minor = 0;
  int release = 0;
  starpu_get_version(&major, &minor, &release);
  return fmt::format("StarPU {}.{}.{} {} FxT, for up to {} CPU and {} GPU workers", major, minor,
                     release, has_fxt ? "with" : "without", STARPU_MAXCPUS, STARPU_MAXCUDADEVS);
}

}  // namespace vlasta::inline runtime
