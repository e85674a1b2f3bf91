#include "runtime/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>
#include <sstream>

#include "runtime/gpu_sharing.hpp"
#include "runtime/range.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#endif

namespace vlasta::inline runtime {
namespace {

namespace fs = std::filesystem;

bool found_gpus = false;

/// Left to itself, mpirun ties each of a few ranks to one core, which would idle all the others.
bool bound_by_launcher_default() {
  constexpr std::array choices{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                               "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_rmaps_base_mapping_policy",
                               "OMPI_MCA_orte_rankfile"};
  return std::getenv("OMPI_MCA_orte_bound_at_launch") != nullptr &&
         std::ranges::none_of(choices, [](const char* name) { return std::getenv(name); });
}

std::vector<int> allowed_cpus() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_load(topology);
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
  hwloc_get_proc_cpubind(topology, bound_by_launcher_default() ? getppid() : getpid(), allowed,
                         HWLOC_CPUBIND_PROCESS);
  std::vector<int> cpus;
  for (hwloc_obj_t unit = nullptr;
       (unit = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, unit)) != nullptr;) {
    if (hwloc_bitmap_isset(allowed, unit->os_index) != 0) {
      cpus.push_back(static_cast<int>(unit->os_index));
    }
  }
  hwloc_bitmap_free(allowed);
  hwloc_topology_destroy(topology);
  return cpus;
}

double kibibyte_entry(const fs::path& file, const std::string& key) {
  std::ifstream entries(file);
  std::string word;
  while (entries >> word && word != key) {
  }
  double kibibytes = 0;
  entries >> kibibytes;
  return kibibytes * 1024;
}

/// Empty where the file is missing, or says "max" or -1.
std::optional<double> limit_in(const fs::path& file, int position = 0) {
  std::ifstream numbers(file);
  double value = 0;
  for (int index = 0; index <= position; ++index) numbers >> value;
  return numbers && value > 0 ? std::optional(value) : std::nullopt;
}

void tighten(std::optional<double>& limit, std::optional<double> amount,
             std::optional<double> per = 1) {
  if (amount && per) limit = std::min(limit.value_or(*amount / *per), *amount / *per);
}

std::vector<Gpu> visible_gpus() {
  std::vector<Gpu> gpus;
#if VLASTA_CUDA
  const int count = shown_gpu_count();
  found_gpus = count > 0;
  for (int id = 0; id < count; ++id) {
    cudaDeviceProp device{};
    check(cudaGetDeviceProperties(&device, id));
    if (device.major < 8) continue;
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, id));
    gpus.push_back(
        {id, device.name, static_cast<double>(device.totalGlobalMem),
         2e3 * kilohertz * device.memoryBusWidth / 8,
         fmt::format("{:02x}",
                     fmt::join(std::bit_cast<std::array<unsigned char, 16>>(device.uuid), ""))});
  }
#endif
  return gpus;
}

/// Part `index` of `parts`; where there are too few things, neighbours share one.
std::vector<int> part_of(const std::vector<int>& things, int index, int parts) {
  if (things.empty()) return things;
  const Range part = even_part(static_cast<int>(things.size()), parts, index);
  return {things.begin() + part.begin, things.begin() + std::max(part.end, part.begin + 1)};
}

std::vector<Gpu> share_of(const std::vector<Gpu>& gpus,
                          const std::vector<std::vector<std::string>>& seen, int rank) {
  std::vector<Gpu> share;
  for (const auto [index, sharers] : claim_gpus(seen, rank)) {
    share.push_back(gpus[index]);
    share.back().free_bytes /= share.back().sharers = sharers;
  }
  return share;
}

/// The `words` of each rank on this host.
std::vector<std::vector<std::string>> gather_on_host(const World& world, const std::string& words) {
  const std::vector<std::string> all = world.gather(words);
  std::vector<std::vector<std::string>> on_host;
  for (int place = 0; place < world.size_on_host(); ++place) {
    std::istringstream text(all[world.rank() - world.rank_on_host() + place]);
    on_host.emplace_back(std::istream_iterator<std::string>(text),
                         std::istream_iterator<std::string>());
  }
  return on_host;
}

ControlGroupLimits own_limits() {
  return control_group_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

int quota_for(const std::vector<int>& cpus, double granted) {
  return static_cast<int>(std::clamp(std::round(granted), 1.0, static_cast<double>(cpus.size())));
}

}  // namespace

ControlGroupLimits control_group_limits(const fs::path& membership, const fs::path& mount) {
  ControlGroupLimits limits;
  std::ifstream lines(membership);
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    for (fs::path level = fs::path(group).relative_path();; level = level.parent_path()) {
      const fs::path folder = mount / controllers / level;
      tighten(limits.cpus, limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1));
      tighten(limits.cpus, limit_in(folder / "cpu.cfs_quota_us"),
              limit_in(folder / "cpu.cfs_period_us"));
      tighten(limits.memory_bytes, limit_in(folder / "memory.max"));
      tighten(limits.memory_bytes, limit_in(folder / "memory.limit_in_bytes"));
      if (level.empty()) break;
    }
  }
  return limits;
}

Machine Machine::share(int rank, int ranks) const {
  std::vector<std::string> ids;
  ids.reserve(gpus.size());
  for (const Gpu& gpu : gpus) ids.push_back(std::to_string(gpu.id));
  Machine part{part_of(cpus, rank, ranks), 0, memory_bytes / ranks,
               share_of(gpus, std::vector(ranks, ids), rank), address_space_bytes};
  part.cpu_quota = quota_for(part.cpus, even_part(cpu_quota, ranks, rank).size());
  return part;
}

double address_space_left() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  if (limit.rlim_cur == RLIM_INFINITY) return std::numeric_limits<double>::infinity();
  return static_cast<double>(limit.rlim_cur) - kibibyte_entry("/proc/self/status", "VmSize:");
}

double thread_stack_bytes() {
  pthread_attr_t attributes;
  pthread_getattr_default_np(&attributes);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return static_cast<double>(bytes);
}

bool gpus_were_found() { return found_gpus; }

int shown_gpu_count() {
  int count = 0;
#if VLASTA_CUDA
  if (cudaGetDeviceCount(&count) != cudaSuccess) return 0;
#endif
  return count;
}

Machine detect_machine(bool look_for_gpus) {
  const ControlGroupLimits limits = own_limits();
  Machine machine;
  machine.cpus = allowed_cpus();
  machine.cpu_quota = quota_for(machine.cpus, limits.cpus.value_or(INFINITY));
  machine.memory_bytes = std::min<double>(kibibyte_entry("/proc/meminfo", "MemAvailable:"),
                                          limits.memory_bytes.value_or(INFINITY));
  if (look_for_gpus) machine.gpus = visible_gpus();
  machine.address_space_bytes = address_space_left();
  return machine;
}

Machine detect_machine(const World& world, bool look_for_gpus, std::optional<int> most_gpus) {
  Machine machine = detect_machine(look_for_gpus);
  const int place = world.rank_on_host();
  // Ranks that were given the same cores split them.
  const auto cpus = gather_on_host(world, fmt::format("{}", fmt::join(machine.cpus, " ")));
  machine.cpus = part_of(
      machine.cpus, static_cast<int>(std::count(cpus.begin(), cpus.begin() + place, cpus[place])),
      static_cast<int>(std::ranges::count(cpus, cpus[place])));
  machine.cpu_quota =
      quota_for(machine.cpus, own_limits().cpus.value_or(INFINITY) / world.size_on_host());
  machine.memory_bytes /= world.size_on_host();

  // Slurm may show each rank a different GPU as number 0.
  std::string uuids;
  for (const Gpu& gpu : machine.gpus) uuids += gpu.uuid + " ";
  machine.gpus = share_of(machine.gpus, gather_on_host(world, uuids), place);
  if (most_gpus && *most_gpus < std::ssize(machine.gpus)) machine.gpus.resize(*most_gpus);
#if VLASTA_CUDA
  // Asking takes a context, so it is left to the ranks that will use the device.
  for (Gpu& gpu : machine.gpus) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaSetDevice(gpu.id));
    check(cudaMemGetInfo(&free, &total));
    gpu.free_bytes *= static_cast<double>(free) / static_cast<double>(total);
  }
#endif
  return machine;
}

}  // namespace vlasta::inline runtime
