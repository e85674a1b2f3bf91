#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "codelets/reduction/all_sum.hpp"
#include "codelets/sweep/advection.hpp"
#include "codelets/sweep/general/edges.hpp"
#include "solver/models/exchange.hpp"
#include "solver/models/run_plan.hpp"
#include "solver/models/state.hpp"

namespace vlasta {

/// A field to kick with: for each velocity axis, an array over space.
struct Force {
  struct Part {
    Buffer& field;
    std::size_t axis_step;
    std::size_t first_item;
  };
  std::function<Part(int space_block)> on;
  /// The largest size of the last component on any rank. Waits for the field, so only halos ask.
  std::function<double()> strongest;
  /// May be empty. Submits what follows the kick of a row of tiles, on the rank that kicks it.
  std::function<void(const StateStrip&)> then = {};
};

/// The largest size among `values` on any rank. Collective.
double strongest_on_any_rank(const World& world, std::span<const double> values);

/// One species' f, and the sweeps that move it. Between sweeps, each rank holds all of space for
/// its own velocity blocks. The velocity axes drive the last space axes, which are all of them
/// unless a model moves f along the first ones itself. Every rank makes the same calls.
class Distribution {
 public:
  Distribution(Runtime& runtime, const RunPlan& plan, const Config& config,
               const SpeciesConfig& species, const Tiling& tiling, SweepMethod& drift_method);

  const SpeciesConfig& species() const { return species_; }
  const Tiling& tiling() const { return tiling_; }
  Buffer& velocities() { return velocities_; }
  /// Relative to the mean cell. None where all are 1.
  Buffers velocity_weights() { return weights_ ? Buffers{&*weights_} : Buffers{}; }
  Rates velocity_rates(int first_velocity) const;
  TiledArray& tiles() { return tiles_; }
  /// This rank's tiles as they are, a strip for each space block.
  std::vector<StateStrip> own_strips() const;
  TaskOptions row_options(int space_block) const;

  /// Where all space axes drift, both leave the moments of f, summed over all ranks, in
  /// `moments()`.
  void drift(double dt);
  void measure();
  Buffer& moments() { return sums().moments.sum(); }

  /// Starts what the next kick needs from other ranks and does not depend on the field.
  void send_edges();
  /// Leaves what it lost in `outflow()`, as an array to be summed.
  void kick(const Force& force, double dt);
  Buffer& outflow() { return no_outflow_ ? *no_outflow_ : sums().outflow.sum(); }

  /// Makes a row of tiles non-negative, and keeps the density that it holds.
  void clip(const StateStrip& row);

  /// Shows f as it would be after a kick of `dt`, which goes to a copy of a few rows at a time.
  void visit(const Force& force, double dt, const StateVisitor& visitor);

 private:
  /// Kept twice and used in turns, so that a step need not wait for the diagnostics of the last.
  struct Sums {
    AllSum moments;
    AllSum outflow;
  };
  /// All that kicks up to some reach need.
  struct Kicker {
    int cells = 0;
    std::unique_ptr<KickExchange> exchange;
    std::optional<SweepMethod> method;
    std::deque<Advection> rows;
  };

  bool drifts_all_axes() const {
    return config_.space_axes.size() == species_.velocity_axes.size();
  }

  Sums make_sums();
  Sums& sums() { return sums_[turn_]; }
  TaskOptions column_options(int velocity_block) const;
  void submit_kick(Advection& row, int space_block, const Force& force, double dt, Buffer& outflow);
  void finish_row(int space_block, const Force& force);
  void prepare_kicker(int cells);
  bool widen_for(const Force& force, double dt);
  StripTiles kicked_strip(int space_block, Buffers tiles);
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
  std::optional<Buffer> weights_;
  std::array<Sums, 2> sums_;
  int turn_ = 0;
  std::optional<Buffer> no_outflow_;
  std::optional<MirrorExchange> mirrors_;
  std::deque<Advection> columns_;
  std::unique_ptr<Kicker> kicker_;
  std::optional<TiledArray> copies_;
};

}  // namespace vlasta
