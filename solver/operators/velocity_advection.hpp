#pragma once

#include "solver/array/reduce.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/force.hpp"
#include "solver/operators/sweep.hpp"

namespace vlasta::inline operators {

/// The kick, ∂f/∂t + (q/m) E·∂f/∂v = 0. Across ranks it either works between halos, or on whole
/// rows of tiles that visit it. Every rank makes the same calls.
class VelocityAdvection {
 public:
  /// Submits what follows the kick of a row of tiles, on the rank that kicks it.
  using Then = std::function<void(const TileRow&)>;

  VelocityAdvection(const Distribution& f, SweepScheme scheme, double charge_over_mass = 1);

  /// Starts the halos of the next kick, which need no field. A kick otherwise does so itself.
  void send_halos();
  /// `force` has a component for each velocity axis.
  void kick(Force& force, double dt, const Then& then = {});
  /// Along one even axis, for a force that depends on the other velocities, as a magnetic one does.
  /// It has a component for each line along that axis, counted with the first other axis fastest.
  void kick_along(int axis, Force& force, double dt);
  /// What the last kick lost through open edges on all ranks, as an array to be summed.
  Buffer& outflow();

  /// Shows f as it would be after a kick, which goes to a copy of a few rows at a time.
  void preview(Force& force, double dt, const Then& then, const RowVisitor& visitor);

 private:
  /// All that kicks up to some reach need.
  struct Reach {
    int cells = 0;
    std::optional<Halo> halo;
    std::vector<SweptAxis> axes;  ///< As this rank's kicks see them.
    std::optional<SweepMethod> method;
    std::deque<StripSweep> rows;
    std::map<int, StripSweep> previews;
    std::map<int, SweepMethod> along_axes;
  };

  void prepare(int cells);
  void widen_for(Force& force, Range components, double dt);
  Rates rates_of(const Force& force, int row, double dt) const;
  RowWithHalos with_halos(const DistributedArray& array, int row) const;
  /// Calls `submit(row, outflow)` for each row that this rank kicks.
  void kick_rows(const std::function<void(int, Buffer&)>& submit, const Then& then);

  const Distribution& f_;
  SweepScheme scheme_;
  double charge_over_mass_;
  int last_axis_;
  DistributedArray rows_;  ///< f where it is kicked.
  std::unique_ptr<Reach> reach_;
  bool halos_are_sent_ = false;
  /// Two, used in turns, so that a step need not wait for the diagnostics of the last.
  std::deque<Reduction> outflows_;
  int turn_ = 0;
  bool outflow_is_summed_ = true;
  std::optional<DistributedArray> copies_;
  std::deque<Buffer> copies_outflows_;
};

}  // namespace vlasta::inline operators
