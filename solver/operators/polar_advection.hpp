#pragma once

#include <deque>
#include <span>

#include "codelets/polar/codelets.hpp"
#include "codelets/polar/feet.hpp"
#include "runtime/runtime.hpp"
#include "solver/array/tile_row.hpp"

namespace vlasta::inline operators {

/// The most that one call of a PolarAdvection takes.
struct PolarBatch {
  int layers = 1;
  int planes = 1;
  int blocks = 1;
  bool fuses = true;
  int at_once = 1;  ///< How many calls may run beside each other.

  bool is_one_task() const { return fuses && blocks == 1; }
  std::size_t cpu_scratch(const PlanePlan& plan) const;
  std::size_t cuda_scratch(const PlanePlan& plan) const;
};

/// Submits the (r, theta) advection of z blocks: one task for whole planes, or else one for each
/// stage and block of lines. Each waits only for the blocks that it reads.
class PolarAdvection {
 public:
  PolarAdvection(Runtime& runtime, Interpolation scheme, const PolarGrid& grid,
                 const PolarBatch& largest, FootRule rule);

  /// `outside` has two values a plane, from `first_plane` on, for feet beyond the walls. With
  /// `profiles`, which has an equilibrium over r for each, every plane is balanced (see
  /// balance.hpp).
  void submit(std::span<const TileRow> z_block, Buffer& flow, double dt, Buffer& outside,
              int first_plane, Buffer* profiles = nullptr);

  /// The same in two halves, for a lone plane and a batch that does not fuse. Each `interpolate`
  /// writes the `moved` blocks of `plane` from the one that was last prepared.
  void prepare(std::span<const TileRow> plane) { prepare(plane, 0, stages_.front()); }
  void interpolate(std::span<const TileRow> plane, Buffer& flow, double dt, Buffer& outside,
                   Range moved);
  /// Gives a lone plane the mass of its `earlier` state, which has a tile for each block.
  /// With Weighing::by_areas, `flow` has the area of each node.
  void restore_mass(std::span<const TileRow> plane, Buffer& flow, const Buffers& earlier,
                    Weighing weighing);

 private:
  /// What lies between the tasks of one call, by block. Calls take these in turns.
  struct Stages {
    std::deque<Buffer> feet;
    std::deque<Buffer> rows;
    std::deque<Buffer> columns;
    std::deque<Buffer> sums;
  };

  PlaneBlock planes_of(std::span<const TileRow> z_block, int block, int first_plane) const;
  void displace(std::span<const TileRow> z_block, int block, Buffer& flow, double dt,
                Stages& stages);
  void prepare(std::span<const TileRow> z_block, int first_plane, Stages& stages);
  void gather(std::span<const TileRow> z_block, int block, Buffer& outside, int first_plane,
              Stages& stages);
  /// With a reference for each block. But before an advection, it then balances the planes.
  void weigh(std::span<const TileRow> z_block, Buffer& flow, int first_plane,
             const Buffers& references, Weighing weighing, Stages& stages);

  Runtime& runtime_;
  PlanePlan plan_;
  Buffer tables_;  // After the plan, since its destructor waits for the tasks that use both.
  PolarBatch largest_;
  FootRule rule_;
  std::deque<Stages> stages_;
  std::size_t calls_ = 0;
};

}  // namespace vlasta::inline operators
