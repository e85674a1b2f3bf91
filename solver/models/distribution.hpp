#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "codelets/halo/exchange.hpp"
#include "codelets/reduction/all_sum.hpp"
#include "codelets/sweep/advection.hpp"
#include "solver/models/run_plan.hpp"

namespace vlasta {

/// A field to kick with: one array over space for each component, first in its buffer.
struct Force {
  Buffer& field;
  /// The largest size of the last component on any rank. Waits for the field, so only halos ask.
  std::function<double()> strongest;
};

/// The tiles of one space block, over consecutive velocity blocks.
struct TileRow {
  int space_block = 0;
  Range velocity_blocks;
  Buffers tiles;
};

/// One species' f, and the sweeps that move it. Between sweeps, each rank holds all of space for
/// its own velocity blocks. Every rank makes the same calls.
class Distribution {
 public:
  Distribution(Runtime& runtime, const RunPlan& plan, const Config& config, int index,
               SweepMethod& drift_method);

  const SpeciesConfig& species() const { return species_; }
  const Tiling& tiling() const { return tiling_; }
  Buffer& velocities() { return velocities_; }
  Rates velocity_rates(int velocity_block) const;
  TileRow own_row(int space_block) const;
  StripShape shape_of(const TileRow& row) const;
  TaskOptions row_options(int space_block) const;

  /// Both leave the moments of f, summed over all ranks, in `moments()`.
  void drift(double dt);
  void measure();
  Buffer& moments() { return sums().moments.sum(); }

  /// Starts what the next kick needs from other ranks and does not depend on the field.
  void send_edges();
  /// Leaves what it lost in `outflow()`, as an array to be summed.
  void kick(const Force& force, double dt);
  Buffer& outflow() { return no_outflow_ ? *no_outflow_ : sums().outflow.sum(); }

  /// Kicks a copy of each `wanted` row, a few at a time, and hands it to `use` on one rank, or in
  /// parts on several. f stays as it is.
  void visit_kicked_copy(const Force& force, double dt, const std::function<bool(int)>& wanted,
                         const std::function<void(const TileRow&)>& use);

 private:
  /// Kept twice and used in turns, so that a step need not wait for the diagnostics of the last.
  struct Sums {
    AllSum moments;
    AllSum outflow;
  };
  /// All that kicks up to some reach need.
  struct Kicker {
    int cells = 0;
    std::optional<HaloExchange> halos;
    std::optional<SweepMethod> method;
    std::deque<Advection> rows;
  };

  Sums make_sums();
  Sums& sums() { return sums_[turn_]; }
  TaskOptions column_options(int velocity_block) const;
  Rates field_rates(int space_block, double dt) const;
  void prepare_kicker(int cells);
  bool widen_for(const Force& force, double dt);
  StripTiles kicked_strip(int space_block, Buffers tiles);
  void move_row(int space_block, const TiledArray& on_kicker, int kicker_row, bool to_kicker);
  void release_from_gpu(int space_block, int velocity_block);

  Runtime& runtime_;
  const RunPlan& plan_;
  const Config& config_;
  const SpeciesConfig& species_;
  const Tiling& tiling_;
  int rank_;
  Range own_columns_;
  Range own_rows_;
  std::string row_name_;
  std::string column_name_;
  TiledArray tiles_;
  Buffer velocities_;
  std::array<Sums, 2> sums_;
  int turn_ = 0;
  std::optional<Buffer> no_outflow_;
  std::deque<Advection> columns_;
  std::unique_ptr<Kicker> kicker_;
  std::optional<TiledArray> copies_;
};

}  // namespace vlasta
