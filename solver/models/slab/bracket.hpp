#pragma once

#include <deque>
#include <vector>

#include "codelets/bracket/codelets.hpp"
#include "codelets/slab/grid.hpp"
#include "solver/models/slab/wave_arrays.hpp"

namespace vlasta {

/// How much room one rank's brackets need, in values.
struct BracketRoom {
  BracketRoom(const SlabGrid& grid, const SlabShare& share);

  int chunk;       ///< The groups that PaddedSteps take at once,
  int flow_chunk;  ///< and the z of the search for the fastest flow.
  std::size_t cpu_scratch;
  std::size_t cuda_scratch;
  std::size_t spare;
  int work_spaces;  ///< The unfused chains that may be under way at once.
  std::size_t work_space;
};

/// Submits the Poisson brackets of the slab.
class Bracket {
 public:
  /// Unless it `is_pipelined`, all ranks wait for each step of all batches before the next.
  Bracket(Runtime& runtime, const SlabGrid& grid, const SlabShare& share, Buffer& tables,
          bool is_pipelined);

  /// Writes that of `array` into the next array.
  void submit(WaveArrays& arrays, int array, const Buffers& field);

  static std::size_t flow_size(const SlabGrid& grid, const SlabShare& share);
  /// Writes `flow_size` frequencies into `record`. The largest over all ranks bounds the bracket's.
  void find_fastest_flow(const Buffers& field, Buffer& record, std::size_t at);

 private:
  void submit_batch(int batch, const Buffers& field, const Buffers& g, const Buffers& result);

  Runtime& runtime_;
  const SlabShare& share_;
  Buffer& tables_;
  bool is_pipelined_;
  BracketRoom room_;
  std::vector<BatchShape> shapes_;
  BracketKernel kernel_;
  BatchShape flow_shape_;
  PaddedSteps flow_steps_;
  std::deque<Buffer> work_spaces_;
};

}  // namespace vlasta
