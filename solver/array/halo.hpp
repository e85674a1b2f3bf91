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

/// Copies of the nodes beyond each rank's part of the slowest axis, for any array of one tiling.
class Halo {
 public:
  /// Wide enough for `scheme` at feet that are less than `cells` away.
  Halo(const DistributedArray& array, Interpolation scheme, int cells);

  /// This rank's part of that axis, between its halos.
  SweptAxis axis() const { return routes_.axis_of(rank_); }
  /// Every rank calls it for the same rows in the same order.
  void exchange(const DistributedArray& array, int row_index);
  RowWithHalos around(const DistributedArray& array, int row_index) const;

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

}  // namespace vlasta::inline array
