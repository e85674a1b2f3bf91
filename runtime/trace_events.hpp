#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vlasta::inline runtime {

/// Times are microseconds on a clock that all ranks share.
struct TaskEvent {
  std::string codelet;
  std::string tile;  ///< What it worked on, such as "electrons velocity block 3".
  int rank = 0;
  int worker = 0;  ///< Index into the rank's `Trace::workers`.
  std::int64_t step = 0;
  double start = 0;
  double end = 0;
  double bytes = 0;               ///< Memory traffic that its work needs.
  std::vector<int> predecessors;  ///< Indices into `Trace::tasks`, across ranks too.
};

/// A copy between host and GPU, or a message between ranks.
struct TransferEvent {
  std::string from;  ///< "host", "gpu 0" or, for a message, "rank 2".
  std::string to;
  int rank = 0;  ///< Where it arrives.
  bool between_ranks = false;
  double start = 0;
  double end = 0;
  double bytes = 0;
};

struct TraceWorker {
  std::string name;  ///< "cpu 3" or "gpu 0".
  bool is_gpu = false;
};

struct Trace {
  std::vector<std::vector<TraceWorker>> workers;  ///< For each rank.
  std::vector<TaskEvent> tasks;
  std::vector<TransferEvent> transfers;
};

}  // namespace vlasta::inline runtime
