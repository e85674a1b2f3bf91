#pragma once

#include <map>
#include <vector>

#include "codelets/general/mirrors.hpp"
#include "codelets/sweep/advection.hpp"
#include "runtime/tiled_array.hpp"

namespace vlasta {

/// Where the edges of a line lie among its `points` nodes.
struct EdgeCopy {
  EdgeLayout layout;
  int points = 0;
  int first_side = 0;

  VLASTA_FORMULA int first_node(int edge) const {
    return first_side + edge == 0 ? 0 : points - layout.depth;
  }
};

template <class Real>
void copy_edges(Cpu& device, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges);
template <class Real>
void copy_edges(Cuda& device, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges);

/// Shows each velocity block what it sees in the mirrors, which other blocks and ranks may hold.
class MirrorExchange {
 public:
  /// `plan` is that of the drifts, and has mirrors along x.
  MirrorExchange(Runtime& runtime, const Tiling& tiling, const SweepPlan& plan);

  /// Adds the edges that one of this rank's blocks reads.
  void connect(int velocity_block, StripTiles& tiles);
  /// Before each drift, `copy` for each of this rank's blocks, and then `send`, on every rank.
  void copy(const TaskOptions& options, int velocity_block, const Buffers& tiles);
  void send();

 private:
  struct Route {
    int block;
    int to;
    auto operator<=>(const Route&) const = default;
  };

  std::vector<int> blocks_seen_by(int velocity_block) const;
  Buffer& edges_of(int velocity_block);

  Runtime& runtime_;
  const Tiling& tiling_;
  Reflection reflection_;
  EdgeCopy copy_;
  std::vector<Route> routes_;
  std::map<int, Buffer> edges_;
};

}  // namespace vlasta
