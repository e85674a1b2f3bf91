#pragma once

#include <deque>

#include "codelets/bracket/codelets.hpp"
#include "codelets/slab/grid.hpp"
#include "solver/models/slab/batches.hpp"

namespace vlasta::inline models::slab {

/// Submits the Poisson brackets of the slab.
class Bracket {
 public:
  /// Unless it `is_pipelined`, all ranks wait for each step of all batches before the next.
  Bracket(const Context& context, const SlabGrid& grid, const Batches& batches, Buffer& tables,
          bool is_pipelined);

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
  bool is_pipelined_;
  int padded_x_;
  std::vector<BatchShape> shapes_;
  int chunk_;  ///< The groups that the padded steps take at once.
  BracketKernel kernel_;
  BatchShape flow_shape_;
  int flow_chunk_;
  PaddedSteps flow_steps_;
  std::deque<Buffer> work_spaces_;  ///< For the unfused chains that may be under way at once.
};

}  // namespace vlasta::inline models::slab
