#include "runtime/bus_figures.hpp"

#include <fmt/format.h>
#include <hwloc.h>
#include <starpu.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "runtime/timing.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#endif

namespace vlasta::inline runtime {
namespace {

constexpr double bus_latency_microseconds = 10;

struct HostShape {
  int cores = 0;
  int numa_nodes = 0;
};

/// StarPU takes the files only if it counts the same.
HostShape host_shape() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_load(topology);
  const HostShape shape{
      static_cast<int>(hwloc_get_nbobjs_by_depth(
          topology, hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE))),
      std::clamp(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), 1, STARPU_MAXNUMANODES)};
  hwloc_topology_destroy(topology);
  return shape;
}

/// A row and a column for each memory. A copy between two GPUs crosses both their buses.
template <class Entry>
std::string table_of(const std::vector<double>& costs, const Entry& entry) {
  std::string table;
  for (const double from : costs) {
    for (const double to : costs) table += fmt::format("{:e}\t", entry(from + to));
    table += '\n';
  }
  return table;
}

}  // namespace

double measure_bus_bytes_per_second([[maybe_unused]] int gpu) {
  constexpr std::size_t bytes = 4 << 20;
  double microseconds = INFINITY;
#if VLASTA_CUDA
  void* on_host = nullptr;
  void* on_gpu = nullptr;
  check(cudaSetDevice(gpu));
  check(cudaMallocHost(&on_host, bytes));
  check(cudaMalloc(&on_gpu, bytes));
  for (int trial = 0; trial < 4; ++trial) {
    const double start = now_in_microseconds();
    check(cudaMemcpy(on_gpu, on_host, bytes, cudaMemcpyHostToDevice));
    microseconds = std::min(microseconds, now_in_microseconds() - start);
  }
  check(cudaFree(on_gpu));
  check(cudaFreeHost(on_host));
#endif
  return 1e6 * bytes / microseconds;
}

void write_bus_figures(const std::filesystem::path& model_folder, const std::string& host,
                       const std::vector<double>& bytes_per_second) {
  const auto write = [&](const char* suffix, const std::string& text) {
    std::ofstream(model_folder / "bus" / (host + suffix)) << text;
  };
  std::filesystem::create_directories(model_folder / "bus");
  const HostShape shape = host_shape();
  const int gpus = std::min<int>(static_cast<int>(bytes_per_second.size()), STARPU_MAXCUDADEVS);
  // The zeros are for the other kinds of device.
  write(".config",
        fmt::format("{}\n{}\n{}\n0\n0\n0\n0\n0\n0\n", shape.cores, shape.numa_nodes, gpus));

  std::vector<double> microseconds_a_byte(shape.numa_nodes, 0);
  std::string nearest_nodes = "# GPU\tNUMA0\n";
  for (int gpu = 0; gpu < gpus; ++gpu) {
    microseconds_a_byte.push_back(1e6 / bytes_per_second[gpu]);
    nearest_nodes += std::to_string(gpu);
    for (int node = 0; node < shape.numa_nodes; ++node) nearest_nodes += fmt::format("\t{}", node);
    nearest_nodes += '\n';
  }
  write(".affinity", nearest_nodes);
  // StarPU drops the last row and column of a table that is smaller than its own.
  if (microseconds_a_byte.size() < STARPU_MAXNODES) microseconds_a_byte.push_back(0);
  write(".bandwidth",
        table_of(microseconds_a_byte, [](double cost) { return cost > 0 ? 1 / cost : 0; }));
  write(".latency", table_of(microseconds_a_byte,
                             [](double cost) { return cost > 0 ? bus_latency_microseconds : 0; }));
  // Only a simulator reads these, but they must exist.
  write(".platform.xml", "");
  write(".platform.v4.xml", "");
}

}  // namespace vlasta::inline runtime
