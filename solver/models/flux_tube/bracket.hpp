#pragma once

#include <deque>

#include "codelets/bracket/codelets.hpp"
#include "solver/models/flux_tube/batches.hpp"
#include "solver/models/flux_tube/tables.hpp"

namespace vlasta::inline models::flux_tube {

/// Submits the Poisson brackets {ψ, g}.
class Bracket {
 public:
  Bracket(const Context& context, const TubeCase& config, const Batches& batches,
          const Tiling& field, Buffer& tables);

  void submit(const DistributedArray& g, const Buffers& field, const DistributedArray& result);

  std::size_t flow_size() const { return 1UL * flow_shape_.groups.size() * padded_x_; }
  /// Writes `flow_size` frequencies into `record`. The largest over all ranks bounds the bracket's.
  void find_fastest_flow(const Buffers& field, Buffer& record, std::size_t at);

 private:
  void submit_batch(int batch, const TaskOptions& options, const Buffers& field, const Buffers& g,
                    const Buffers& result);

  Context context_;
  const Batches& batches_;
  Buffer& tables_;
  bool is_pipelined_;  ///< Otherwise all ranks wait for each step of all batches before the next.
  double highest_speed_ = 0;
  int padded_x_;
  std::vector<BatchShape> shapes_;
  int chunk_;  ///< The groups that the padded steps take at once.
  BracketKernel kernel_;
  BatchShape flow_shape_;
  int flow_chunk_;
  PaddedSteps flow_steps_;
  std::deque<Buffer> work_spaces_;  ///< For the unfused chains that may be under way at once.
};

}  // namespace vlasta::inline models::flux_tube
