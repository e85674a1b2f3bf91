#pragma once

#include "codelets/irregular/wall_sums.hpp"
#include "codelets/sweep/codelets.hpp"

// The tasks of a drift between walls. `losses` has a pair for each item, and the moments end with
// their sums.
namespace vlasta::inline codelets {

template <class Device>
void add_up_losses(Device& device, const Sweep& work, std::span<const double> losses,
                   std::span<double> moments) {
  const LineEnd* ends = work.irregular.axes[0]->ends;
  const int batch = static_cast<int>(losses.size()) / wall_count;
  for_each_team(device, both_walls_sums, batch,
                AddUpWallLosses{losses.data(),
                                work.irregular.weights,
                                work.displacement,
                                batch,
                                {ends[0] == LineEnd::mirror, ends[1] == LineEnd::mirror},
                                moments.last(both_walls_sums).data()});
}

/// A sweep that may read `edges`, which are those that `mirrors` lists.
struct WallSweep {
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;
  Mirrors mirrors;

  double bytes() const { return 2 * strip->shape.bytes(); }

  template <class Device>
  void sweep(Device& device, Sweep work, const Many<InOut>& tiles, const Many<In>& edges,
             SweepSums sums) const {
    Mirrors seen = mirrors;
    for (int block = 0; block < edges.size(); ++block) seen.edges[block] = edges[block].data();
    work.irregular.mirrors = &seen;
    strip->run(device, work, tiles, Many<InOut>({}), sums);
  }
};

struct DriftBetweenWalls : WallSweep {
  static constexpr const char* name = Drift::name;

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<In> edges, In tables, In velocities, Out losses,
           Out moments) const {
    const Sweep work = strip->bind(tables, rates.in(velocities));
    sweep(device, work, tiles, edges, {.moments = moments.data(), .walls = losses.data()});
    add_up_losses(device, work, losses, moments);
  }
};

/// Behind a mirror it has only values, so it then solves the spline itself.
struct InterpolateBetweenWalls : WallSweep {
  static constexpr const char* name = Interpolate::name;

  template <class Device>
  void run(Device& device, Many<InOut> tiles, Many<In> edges, In tables, In cells,
           Out losses) const {
    Sweep work = strip->bind(tables, rates.in(cells));
    work.swept = {0, 1};
    work.prepares = strip->plan->has_mirrors();
    sweep(device, work, tiles, edges, {.walls = losses.data()});
  }
};

struct SumWallLosses {
  static constexpr const char* name = "reduction_wall_losses";
  std::shared_ptr<const SweptStrip> strip;
  Rates rates;

  double bytes() const { return 8.0 * both_walls_sums * strip->shape.batch; }

  template <class Device>
  void run(Device& device, In losses, In tables, In velocities, InOut moments) const {
    add_up_losses(device, strip->bind(tables, rates.in(velocities)), losses, moments);
  }
};

}  // namespace vlasta::inline codelets
