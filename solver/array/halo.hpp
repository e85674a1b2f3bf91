#pragma once

#include <deque>

#include "codelets/halo/routes.hpp"
#include "solver/array/distributed_array.hpp"

namespace vlasta::inline array {

/// The buffers of a row of tiles. Either halo may be null.
struct RowWithHalos {
  StripShape shape;
  Buffers own;
  Buffer* lower_halo = nullptr;
  Buffer* upper_halo = nullptr;
  int first_item = 0;
};

/// Copies of the nodes beyond each rank's part of one slow axis, for any array of one tiling. A
/// halo has the rank's own nodes of the other axes, in the usual order.
class Halo {
 public:
  /// Wide enough for `scheme` at feet that are less than `cells` away.
  Halo(const DistributedArray& array, int axis, Interpolation scheme, int cells);

  /// This rank's part of that axis, between its halos.
  SweptAxis axis() const { return routes_.axis_of(place_); }
  /// Every rank calls it for the same rows in the same order.
  void exchange(const DistributedArray& array, int row_index);
  /// Its shape has the halos only if the axis is the slowest.
  RowWithHalos around(const DistributedArray& array, int row_index) const;

 private:
  /// Makes buffers out of the rows of others. A row is one node of the axis, with all faster axes.
  struct Mixer {
    MixRows codelet;
    std::unique_ptr<Buffer> table;
    Range blocks = {};             ///< The tiles that a packer reads,
    std::vector<int> routes = {};  ///< and the routes whose messages it writes.
  };
  struct Row {
    std::array<Buffer*, 2> halos{};
    std::vector<Buffer*> sent;      ///< By route. Null where a tile is sent as it is.
    std::vector<Buffer*> received;  ///< By route.
    std::array<Buffers, 2> pieces;  ///< Of a halo that has several givers.
  };

  StripShape rows_between(std::vector<int> edges) const;
  Range blocks_holding(Range rows) const;
  bool is_a_tile(const HaloRoute& route) const;
  Mixer plan_packing(std::vector<int> routes) const;
  Mixer plan_joining(bool upper) const;
  Row allocate_row();
  int halo_rows(bool upper) const;

  const Context& context_;
  const Tiling& tiling_;
  std::vector<int> ranks_;  ///< Along the axis; empty on a rank that holds nothing.
  int place_;               ///< This rank's among those.
  int row_points_ = 1;
  int own_rows_ = 0;
  int repeats_ = 0;              ///< Of those rows, along the slower axes.
  bool may_send_tiles_ = false;  ///< As they are. Otherwise every message is packed.
  HaloRoutes routes_;
  std::vector<Mixer> packers_;
  std::array<Mixer, 2> joiners_;
  std::deque<Buffer> buffers_;
  std::vector<Row> rows_;
};

}  // namespace vlasta::inline array
