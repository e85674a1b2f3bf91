#pragma once

#include <deque>
#include <span>
#include <vector>

#include "codelets/polar/codelets.hpp"
#include "runtime/runtime.hpp"

namespace vlasta {

/// The most that one call of a PolarAdvection takes.
struct PolarBatch {
  int layers = 1;
  int planes = 1;
  int blocks = 1;
  bool fuses = true;
  int at_once = 1;  ///< How many calls may run beside each other.

  bool is_one_task() const { return fuses && blocks == 1; }
  /// The values in one call's buffers between tasks.
  std::size_t staged_size(const PlanePlan& plan) const;
};

/// Submits the (r, theta) advection of slabs: one task for whole planes, or else one for each stage
/// and block of lines. Each waits only for the blocks that it reads.
class PolarAdvection {
 public:
  /// One block of a slab's rows, for some planes.
  struct Block {
    StripShape shape;
    Buffers tiles;
    TaskOptions options;
    bool is_moved_here = true;  ///< Otherwise it is only read.
  };

  PolarAdvection(Runtime& runtime, Interpolation scheme, const PolarGrid& grid,
                 const PolarBatch& largest, bool stops_at_walls);

  /// `outside` has two values a plane, from `first_plane` on, for feet beyond the walls.
  void submit(std::span<const Block> slab, Buffer& flow, double dt, Buffer& outside,
              int first_plane);

 private:
  /// What lies between the tasks of one call, by block. Calls take these in turns.
  struct Stages {
    std::deque<Buffer> feet;
    std::deque<Buffer> rows;
    std::deque<Buffer> columns;
  };

  Runtime& runtime_;
  PlanePlan plan_;
  Buffer tables_;  // After the plan, since its destructor waits for the tasks that use both.
  PolarBatch largest_;
  bool stops_at_walls_;
  std::deque<Stages> stages_;
  std::size_t calls_ = 0;
};

}  // namespace vlasta
