#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>

#include "codelets/common/lanes.hpp"
#include "codelets/common/line_teams.hpp"
#include "codelets/polar/plane_sweep.hpp"

// A steady E x B flow keeps the integrals of f and of psi f over each plane. Interpolation at its
// feet does so only as far as the grid resolves f. So an advection ends by taking (a + b psi) |d|
// from f, where d is its departure from a reference, with the a and b that restore a plane's two
// integrals. Where f has not left the reference, nothing changes.
namespace vlasta::inline codelets {

/// For each line, which is one layer of one plane, an array over r of each of these sums over
/// theta. The net ones are of d, and the gross ones of |d|.
enum DepartureSum {
  net_sum,
  net_psi_sum,
  gross_sum,
  gross_psi_sum,
  gross_psi_squared_sum,
  departure_sums
};

/// Of some planes that lie a fixed step apart.
struct Departures {
  int radii = 0;
  int rows = 0;
  int layers = 0;
  double* f = nullptr;
  std::int64_t plane_step = 0;
  const double* reference = nullptr;
  int reference_row_step = 0;
  const double* psi = nullptr;

  /// |d|, with a floor that keeps an equilibrium's rounding errors from gathering on a few nodes. A
  /// lone plane's is higher: its change in a step may be all error, but for a weak wave that the
  /// restoring must not undo.
  template <class Value>
  VLASTA_FORMULA Value size(const Value& value, const Value& from) const {
    return larger<Value>(value - from, from - value) +
           (reference_row_step > 0 ? 1e-2 : 1e-12) * larger<Value>(from, -from);
  }
  VLASTA_FORMULA double* row_of(int line, int row) const {
    return f + line / layers * plane_step + (std::int64_t{line % layers} * rows + row) * radii;
  }
  VLASTA_FORMULA const double* psi_of(int line, int row) const {
    return psi + (std::int64_t{line % layers} * rows + row) * radii;
  }
  VLASTA_FORMULA const double* reference_of(int line, int row) const {
    return reference + std::int64_t{line / layers} * radii + std::int64_t{row} * reference_row_step;
  }
};

/// The last two are for a reference that is itself the state before. `by_areas` has the area of
/// each node in the place of psi.
enum class Weighing { before, after, only, by_areas };

struct SumDepartures {
  Departures of;
  Weighing weighing;
  double* sums;

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t ring, Team team = {}) const {
    const Range rows = team.segment(of.rows);
    const double* f = of.row_of(static_cast<int>(line), 0) + ring;
    const double* reference = of.reference_of(static_cast<int>(line), rows.begin) + ring;
    const double* psis = of.psi_of(static_cast<int>(line), 0) + ring;
    Value sum[departure_sums] = {};
    for (int row = rows.begin; row < rows.end; ++row, reference += of.reference_row_step) {
      const std::int64_t at = std::int64_t{row} * of.radii;
      const Value departure = fetch<Value>(f + at) - fetch<Value>(reference);
      const auto size = of.size(fetch<Value>(f + at), fetch<Value>(reference));
      const auto psi = fetch<Value>(psis + at);
      sum[net_sum] += departure;
      sum[net_psi_sum] += departure * psi;
      sum[gross_sum] += size;
      sum[gross_psi_sum] += size * psi;
      sum[gross_psi_squared_sum] += size * psi * psi;
    }
    VLASTA_UNROLL
    for (int kind = 0; kind < departure_sums; ++kind) {
      sum[kind] = team.sum(sum[kind]);
      if (!team.leads()) continue;
      double* own = sums + (line * departure_sums + kind) * of.radii + ring;
      if (weighing == Weighing::after && kind < gross_sum) sum[kind] -= fetch<Value>(own);
      put(own, sum[kind]);
    }
  }
};

/// The a and b of each line, from the sums of each block of rows, by the trapezoid rule in r.
struct FindExcess {
  PolarGrid grid;
  int blocks;
  LineBlocks sums;
  Weighing weighing;  ///< Unless it is `after`, b is 0.
  double* excess;

  template <std::same_as<double> Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t line, Team team = {}) const {
    const Range rings = team.segment(grid.radii);
    double sum[departure_sums] = {};
    for (int block = 0; block < blocks; ++block) {
      const double* own = sums.of[block] + line * departure_sums * grid.radii;
      for (int ring = rings.begin; ring < rings.end; ++ring) {
        const double area = weighing == Weighing::by_areas
                                ? 1
                                : grid.radius(ring) * (ring > 0 && ring + 1 < grid.radii ? 1 : 0.5);
        VLASTA_UNROLL
        for (int kind = 0; kind < departure_sums; ++kind)
          sum[kind] += area * own[kind * grid.radii + ring];
      }
    }
    VLASTA_UNROLL
    for (int kind = 0; kind < departure_sums; ++kind) sum[kind] = team.sum(sum[kind]);
    if (!team.leads()) return;
    double* own = excess + 2 * line;
    own[0] = own[1] = 0;
    if (weighing == Weighing::by_areas) {
      sum[net_sum] = sum[net_psi_sum];
      sum[gross_sum] = sum[gross_psi_sum];
    }
    if (!(sum[gross_sum] > 0)) return;
    const auto mean = [&](int kind) { return sum[kind] / sum[gross_sum]; };
    // The bounds are reached only where the departures are all rounding, or psi is level across
    // them.
    const auto within = [](double value, double bound) {
      return -larger(-larger(value, -bound), -bound);
    };
    const double psi = mean(gross_psi_sum);
    const double variance = (1 + 1e-6) * mean(gross_psi_squared_sum) - psi * psi;
    if (weighing == Weighing::after && variance > 0)
      own[1] =
          within((mean(net_psi_sum) - psi * mean(net_sum)) / variance, 0.1 / std::sqrt(variance));
    own[0] = within(mean(net_sum), 1) - own[1] * psi;
  }
};

struct RemoveExcess {
  Departures of;
  const double* excess;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line_row, std::int64_t ring) const {
    const int line = static_cast<int>(line_row) / of.rows;
    const int row = static_cast<int>(line_row) % of.rows;
    double* at = of.row_of(line, row) + ring;
    const auto f = fetch<Value>(at);
    const Value size = of.size(f, fetch<Value>(of.reference_of(line, row) + ring));
    const Value share =
        excess[2L * line] + excess[2L * line + 1] * fetch<Value>(of.psi_of(line, row) + ring);
    put<Value>(at, f - share * size);
  }
};

/// The stages, for a strip of whole planes or of one block of their rows.
struct PlaneBalance {
  PolarGrid grid;
  int layers = 1;
  int rows = 0;
  const double* psi = nullptr;
  /// An array over r for each plane. Or else it is the rows of a lone plane before its advection,
  /// whose changes may all lie along one streamline, so that only the mass is restored.
  const double* reference = nullptr;
  bool has_profiles = true;

  static std::size_t sums_size(const PolarGrid& grid, int lines) {
    return std::size_t{departure_sums} * lines * grid.radii;
  }

  template <class Device>
  void weigh(Device& device, const Strip& f, Weighing weighing, double* sums) const {
    for (int tile = 0; tile < f.tiles; ++tile) {
      for_each_line(device, lines_in(f, tile), grid.radii, rows,
                    SumDepartures{departures(f, tile), weighing,
                                  sums + sums_size(grid, f.first_point[tile] * layers)});
    }
  }

  /// Takes two values of scratch for each line.
  template <class Device>
  void restore(Device& device, const Strip& f, Weighing weighing, const LineBlocks& sums,
               int blocks) const {
    double* excess = device.scratch.data();
    for_each_line(device, 1, f.points() * layers, grid.radii,
                  FindExcess{grid, blocks, sums, weighing, excess});
    for (int tile = 0; tile < f.tiles; ++tile) {
      for_each(device, lines_in(f, tile) * rows, grid.radii,
               RemoveExcess{departures(f, tile), excess + 2L * f.first_point[tile] * layers});
    }
  }

 private:
  int lines_in(const Strip& f, int tile) const {
    return (f.first_point[tile + 1] - f.first_point[tile]) * layers;
  }
  Departures departures(const Strip& f, int tile) const {
    return {grid.radii,
            rows,
            layers,
            f.values[tile],
            f.point_step,
            reference + std::int64_t{f.first_point[tile]} * grid.radii,
            has_profiles ? 0 : grid.radii,
            psi};
  }
};

/// `sweep_planes` between its two weighings, whose sums lie at the end of the scratch. `profiles`
/// has the reference of each plane.
template <class Device>
void sweep_and_balance(Device& device, const PlaneSweep& sweep, const PlaneFeet& feet,
                       const Strip& f, const double* psi, const double* profiles) {
  const auto sweep_part = [&](const PlaneSweep& part, const PlaneFeet& own_feet, const Strip& strip,
                              const double* own_psi, const double* reference) {
    const PlaneBalance balance{part.grid, part.layers, part.grid.angles, own_psi, reference};
    double* sums =
        device.scratch.last(PlaneBalance::sums_size(part.grid, part.layers * part.planes)).data();
    balance.weigh(device, strip, Weighing::before, sums);
    sweep_planes(device, part, own_feet, strip);
    balance.weigh(device, strip, Weighing::after, sums);
    balance.restore(device, strip, Weighing::after, {{sums}}, 1);
  };
  if constexpr (std::is_same_v<Device, Cuda>) {
    sweep_part(sweep, feet, f, psi, profiles);
  } else {
    // One group at a time stays in the cache through all four passes.
    PlaneSweep part = sweep;
    part.layers = 1;
    Strip strip;
    for (int group = 0; group < sweep.groups(); ++group) {
      const int first = sweep.plane_of(group, 0);
      const std::int64_t skipped = sweep.first_item(group, 0, 0);
      strip.tiles = part.planes = std::min(sweep.lanes, sweep.planes - first);
      for (int lane = 0; lane < part.planes; ++lane) {
        strip.values[lane] = f.at(first + lane) + skipped;
        strip.first_point[lane + 1] = lane + 1;
      }
      sweep_part(part, {feet.rings + skipped, feet.angles + skipped, feet.outside + 2L * first},
                 strip, psi + skipped, profiles + std::int64_t{first} * sweep.grid.radii);
    }
  }
}

}  // namespace vlasta::inline codelets
