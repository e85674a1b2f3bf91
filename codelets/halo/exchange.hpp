#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "codelets/halo/routes.hpp"
#include "codelets/sweep/advection.hpp"
#include "runtime/runtime.hpp"
#include "runtime/tiled_array.hpp"

namespace vlasta {

/// The slab of the slowest axis that each rank holds; `plane` points make one node of that axis.
std::vector<Range> slabs_of(const Partition& partition, int plane, int ranks);

/// The block whose tiles are just what a route carries, or -1.
int block_that_is(const HaloRoute& route, const Partition& partition, int plane);

/// Fills the halos of each row of tiles, from whichever ranks hold their sources.
class HaloExchange {
 public:
  HaloExchange(Runtime& runtime, const Tiling& tiling, int plane, HaloRoutes routes);

  const HaloRoutes& routes() const { return routes_; }
  /// Puts this rank's `own` tiles of a fast block between the halos of that block.
  StripTiles between_halos(int fast_block, Buffers own);
  /// Every rank calls it for the same blocks in the same order.
  void submit(const TaskOptions& options, const TiledArray& array, int fast_block);

 private:
  /// Makes one buffer out of the rows of others. With no table, its one block needs no packing.
  struct Mixer {
    MixRows codelet;
    std::unique_ptr<Buffer> table;
    Range blocks;
  };
  struct Row {
    std::array<Buffer*, 2> halos{};
    std::vector<Buffer*> sent;      ///< By route.
    std::vector<Buffer*> received;  ///< By route.
    std::array<Buffers, 2> pieces;  ///< Of a halo that has several givers.
  };

  Mixer plan_packing(const HaloRoute& route) const;
  Mixer plan_joining(bool upper) const;
  Row allocate_row();
  int halo_rows(bool upper) const;

  Runtime& runtime_;
  const Tiling& tiling_;
  int plane_;
  int rank_;
  HaloRoutes routes_;
  std::vector<Mixer> packers_;  ///< By route.
  std::array<Mixer, 2> joiners_;
  std::deque<Buffer> buffers_;
  std::vector<Row> rows_;
};

}  // namespace vlasta
