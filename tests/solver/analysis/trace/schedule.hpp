#pragma once

#include <string>
#include <vector>

#include "runtime/trace_events.hpp"

namespace vlasta {

inline const std::vector<TraceWorker> one_cpu{{"cpu 0", false}};
inline const std::vector<TraceWorker> two_cpus{{"cpu 0", false}, {"cpu 1", false}};
inline const std::vector<TraceWorker> cpu_and_gpu{{"cpu 0", false}, {"gpu 0", true}};

struct Place {
  int worker = 0;
  int rank = 0;
  std::int64_t step = 1;
};

/// Builds traces small enough to work out on paper. Every task moves 1 MB.
struct Schedule : Trace {
  explicit Schedule(std::vector<std::vector<TraceWorker>> ranks) { workers = std::move(ranks); }

  int task(const std::string& codelet, Place place, double start, double end,
           std::vector<int> predecessors = {}) {
    tasks.push_back({codelet, "block", place.rank, place.worker, place.step, start, end, 1e6,
                     std::move(predecessors)});
    return static_cast<int>(tasks.size()) - 1;
  }

  void message_to(int rank, double start, double end) {
    transfers.push_back({"rank " + std::to_string(1 - rank), "rank " + std::to_string(rank), rank,
                         true, start, end, 1e6});
  }

  void copy_to_gpu(double start, double end) {
    transfers.push_back({"host", "gpu 0", 0, false, start, end, 1e6});
  }
};

}  // namespace vlasta
