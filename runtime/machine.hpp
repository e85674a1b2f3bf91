#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "runtime/world.hpp"

namespace vlasta::inline runtime {

struct Gpu {
  int id = 0;
  std::string name;
  double free_bytes = 0;
  double bytes_per_second = 0;
  std::string uuid = {};  ///< Unlike the id, the same in every process.
  int sharers = 1;        ///< The ranks that use it.
};

/// What one rank was really given.
struct Machine {
  std::vector<int> cpus;  ///< As the operating system numbers them, neighbours together.
  int cpu_quota = 0;      ///< How many of them it may keep busy.
  double memory_bytes = 0;
  std::vector<Gpu> gpus;
  /// What `ulimit -v` leaves of it. Each process has its own.
  double address_space_bytes = std::numeric_limits<double>::infinity();

  /// The share of one of `ranks` ranks that were all given this.
  Machine share(int rank, int ranks) const;
};

/// What this process may use. Looking for GPUs takes a good part of a second.
Machine detect_machine(bool look_for_gpus);

/// Whether any call so far has found one. If none has when workers start, none ever will.
bool gpus_were_found();
/// How many GPUs CUDA shows this process, usable or not.
int shown_gpu_count();

/// This rank's share of its host. Collective. It leaves GPUs beyond `most_gpus` untouched.
Machine detect_machine(const World& world, bool look_for_gpus, std::optional<int> most_gpus = {});

/// OpenBLAS maps this much for each caller at a time, and never returns if it cannot.
inline constexpr double blas_buffer_bytes = 128 << 20;

/// What `ulimit -v` leaves this process.
double address_space_left();
/// The address space that a new thread takes at once.
double thread_stack_bytes();

struct ControlGroupLimits {
  std::optional<double> cpus;
  std::optional<double> memory_bytes;
};

/// The tightest limits on the groups that `membership` lists, of either version of cgroups.
ControlGroupLimits control_group_limits(const std::filesystem::path& membership,
                                        const std::filesystem::path& mount);

}  // namespace vlasta::inline runtime
