#pragma once

#include "solver/array/reduce.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/force.hpp"
#include "solver/operators/sweep.hpp"

namespace vlasta::inline operators {

/// The kick, ∂f/∂t + (q/m) (E + v × B)·∂f/∂v = 0. Across ranks it either works between halos, or on
/// whole rows of tiles that visit it. Every rank makes the same calls.
class VelocityAdvection {
 public:
  /// Submits what follows the kick of a row of tiles, on the rank that kicks it.
  using Then = std::function<void(const TileRow&)>;

  VelocityAdvection(const Distribution& f, SweepScheme scheme, double charge_over_mass = 1);

  /// Starts the halos of the next kick, which need no field. A kick otherwise does so itself.
  void send_halos();
  /// `force` has a component for each velocity axis, and then any of B.
  void kick(Force& force, double dt, const Then& then = {});
  /// Along a lone velocity axis, by the caller's own tasks, for a force that varies along each
  /// line. The halos suit the size of `bound`.
  void kick_by(Force& bound, double dt,
               const std::function<void(SweepMethod&, const TileRow&, const RowWithHalos&)>& sweep);
  /// What the last kick lost through open edges on all ranks, as an array to be summed.
  Buffer& outflow();

  /// Shows f as it would be after a kick, which goes to a copy of a few rows at a time.
  void preview(Force& force, double dt, const Then& then, const RowVisitor& visitor);

 private:
  /// One sweep of a kick: some axes, of which ranks cut at most the last.
  struct Pass {
    Range axes;
    int cells = 0;  ///< How far its halos let it shift.
    std::optional<Halo> halo;
    std::vector<SweptAxis> swept;  ///< Up to its last axis, as this rank sees them.
    std::optional<SweepMethod> method;
    /// For a pass that is the whole kick.
    std::map<int, StripSweep> rows;
    std::map<int, StripSweep> previews;
  };

  bool is_cut(int axis) const;
  std::unique_ptr<Pass> make_pass(Range axes, int cells);
  void widen_for(std::unique_ptr<Pass>& pass, Force& force, double dt);
  void widen_for(Force& force, double dt);
  Rates rates_of(const Force& force, int row, double dt) const;
  static RowWithHalos with_halos(const Pass& pass, const DistributedArray& array, int row);
  void submit(Pass& pass, const DistributedArray& array, int row, Force& force, double dt,
              Buffer& outflow);
  /// Calls `sweep(pass, row, outflow)` for each pass and each row that this rank kicks.
  void kick_rows(const std::function<void(Pass&, int, Buffer&)>& sweep, const Then& then);

  const Distribution& f_;
  SweepScheme scheme_;
  double charge_over_mass_;
  int last_axis_;
  DistributedArray rows_;                      ///< f where it is kicked.
  std::vector<std::unique_ptr<Pass>> passes_;  ///< The slowest axes first.
  bool halos_are_sent_ = false;
  /// Two, used in turns, so that a step need not wait for the diagnostics of the last.
  std::deque<Reduction> outflows_;
  int turn_ = 0;
  bool outflow_is_summed_ = true;
  std::optional<DistributedArray> copies_;
  std::deque<Buffer> copies_outflows_;
};

}  // namespace vlasta::inline operators
