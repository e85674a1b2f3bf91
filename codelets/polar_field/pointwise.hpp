#pragma once

#include <algorithm>
#include <cstdint>

#include "codelets/common/lanes.hpp"
#include "codelets/common/line_teams.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/polar/nodes.hpp"

namespace vlasta::inline codelets {

/// How far a CPU looks ahead, where it takes a short piece of each row.
inline constexpr std::int64_t pieces_ahead = 6;

/// An array that is transformed in theta, with some rings of all of a z block's layers in it. One
/// batch then takes them all.
struct ByAngle {
  PolarGrid grid;
  int layers = 0;
  Range rings;
  std::int64_t angle_step = 0;
  std::int64_t ring_step = 1;

  VLASTA_FORMULA int transforms() const { return layers * rings.size(); }
  std::size_t size() const { return std::max(grid.angles * angle_step, transforms() * ring_step); }
  /// A line is a layer and an angle. They count angles fastest, as in a tile.
  VLASTA_FORMULA std::int64_t at(std::int64_t line, std::int64_t ring) const {
    const auto index = static_cast<int>(line);
    return index % grid.angles * angle_step +
           (std::int64_t{index / grid.angles} * rings.size() + ring - rings.begin) * ring_step;
  }
};

/// `density` starts at `first_line`. The rings of `charge` are adjacent.
struct GatherCharge {
  ByAngle order;
  int first_line;
  const double* density;
  const double* equilibrium;
  double weight;
  double* charge;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const std::int64_t ring = order.rings.begin + column;
    foresee<Value>(density + (line + pieces_ahead) * order.grid.radii + ring);
    put<Value>(charge + order.at(first_line + line, ring),
               weight * (fetch<Value>(density + line * order.grid.radii + ring) -
                         fetch<Value>(equilibrium + ring)));
  }
};

/// Divides a charge by the h of a torus, and undoes the scale of two transforms.
struct DivideByVolume {
  ByAngle order;
  double curvature;
  double* charge;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const PolarGrid& grid = order.grid;
    const int ring = order.rings.begin + static_cast<int>(column);
    const Value radius = grid.inner_radius + counting_from<Value>(ring) * grid.spacing;
    const double cosine = std::cos(static_cast<int>(line) % grid.angles * grid.angle_step());
    double* at = charge + order.at(line, ring);
    put<Value>(at, fetch<Value>(at) / ((1 + radius * (curvature * cosine)) * (1.0 * grid.angles)));
  }
};

/// What wave 1 in theta adds to the mean of the potential over a flux surface.
struct ZonalPart {
  PolarGrid grid;
  double curvature;
  std::int64_t columns;
  const double* waves;

  VLASTA_FORMULA double at(std::int64_t ring) const {
    return grid.radius(static_cast<double>(ring)) * curvature * waves[ring * columns + 2];
  }
};

struct UnshieldZonalPart {
  ZonalPart part;
  const double* shielding;
  double* charge;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t ring) const {
    charge[ring * part.columns] += shielding[ring] * part.at(ring);
  }
};

struct TakeZonalPotential {
  ZonalPart part;
  double* potential;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t ring) const {
    potential[ring] = part.waves[ring * part.columns] + part.at(ring);
  }
};

/// Copies layers of rows between arrays with other distances.
struct CopyRings {
  int radii;
  const double* from;
  std::int64_t from_layer;
  int from_ring;
  double* to;
  std::int64_t to_layer;
  int to_ring;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const std::int64_t layer = static_cast<int>(row) / radii;
    const std::int64_t ring = static_cast<int>(row) % radii;
    foresee<Value>(from + layer * from_layer + (ring + pieces_ahead) * from_ring + column);
    put(to + layer * to_layer + ring * to_ring + column,
        fetch<Value>(from + layer * from_layer + ring * from_ring + column));
  }
};

/// Multiplies each row of waves by i times its wavenumber.
struct Differentiate {
  const double* wavenumbers;
  std::int64_t row_step;
  const double* from;
  double* to;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t wave) const {
    const std::int64_t at = row * row_step + 2 * wave;
    to[at] = -wavenumbers[row] * from[at + 1];
    to[at + 1] = wavenumbers[row] * from[at];
  }
};

/// From half the spectrum of a real line, makes all the spectrum of that line plus i times its
/// slope. One complex transform then gives both, in less time than a real one gives either.
struct PairWithSlope {
  int angles;
  const double* wavenumbers;
  int first_wave;
  /// Layers of so many `rings`, each with the waves from the first on.
  const double* half;
  int rings;
  std::int64_t layer_step;
  std::int64_t ring_step;
  double* whole;
  std::int64_t line_step;  ///< In waves.

  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const std::int64_t wave = first_wave + column;
    const double* from = half + static_cast<int>(line) / rings * layer_step +
                         static_cast<int>(line) % rings * ring_step + 2 * column;
    double* to = whole + 2 * line * line_step;
    const bool has_mirror_image = wave > 0 && 2 * wave < angles;
    const double real = from[0];
    const double imaginary = has_mirror_image ? from[1] : 0;
    const double wavenumber = has_mirror_image ? wavenumbers[wave] : 0;
    to[2 * wave] = (1 - wavenumber) * real;
    to[2 * wave + 1] = (1 - wavenumber) * imaginary;
    if (!has_mirror_image) return;
    to[2 * (angles - wave)] = (1 + wavenumber) * real;
    to[2 * (angles - wave) + 1] = -(1 + wavenumber) * imaginary;
  }
};

/// For each wave in z, a row of each of these integrals over r dr, column by column.
enum WaveSum { potential_sum, potential_squared, potential_charge, wave_sums };

struct SumWaves {
  int radii;
  int columns;
  int ring_step;
  std::int64_t layer_step;
  const double* areas;
  const double* potential;
  const double* charge;
  double* sums;

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t column, Team team = {}) const {
    const Range rings = team.segment(radii);
    Value sum[wave_sums] = {};
    for (int ring = rings.begin; ring < rings.end; ++ring) {
      const std::int64_t at = layer * layer_step + std::int64_t{ring} * ring_step + column;
      const auto phi = fetch<Value>(potential + at);
      sum[potential_sum] += areas[ring] * phi;
      sum[potential_squared] += areas[ring] * phi * phi;
      sum[potential_charge] += areas[ring] * phi * fetch<Value>(charge + at);
    }
    VLASTA_UNROLL
    for (int kind = 0; kind < wave_sums; ++kind) {
      const Value total = team.sum(sum[kind]);
      if (team.leads()) put(sums + (layer * wave_sums + kind) * columns + column, total);
    }
  }
};

inline constexpr int slope_nodes = 5;

/// The first of the nodes that the slope at `ring` comes from.
VLASTA_FORMULA int first_slope_node(int ring, int radii) {
  return ring < 2 ? 0 : (ring + 2 < radii ? ring - 2 : radii - slope_nodes);
}

/// The flow across the planes, from `first_ring` on. `pairs` has the potential and its slope in
/// theta at each node.
struct MakeFlow {
  ByAngle order;
  int first_ring;
  const double* slope_weights;
  const double* pairs;
  double* flow;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const PolarGrid& grid = order.grid;
    const int ring = first_ring + static_cast<int>(column);
    const std::int64_t part = order.layers * grid.plane();
    double* own = flow + line * grid.radii + ring;
    for (int kind = 0; kind <= stream_function; ++kind)
      foresee<Value>(own + kind * part + pieces_ahead * grid.radii);
    if constexpr (constexpr int lanes = doubles_in<Value>; lanes > 1) {
      // Near the walls each ring has weights of its own.
      if (ring < slope_nodes / 2 || ring + lanes + slope_nodes / 2 > grid.radii) {
        for (int lane = 0; lane < lanes; ++lane) (*this)(line, column + lane);
        return;
      }
    }
    const double* pair = pairs + 2 * order.at(line, ring);
    const std::int64_t step = 2 * order.ring_step;
    const auto of_rings = [&](const double* values) {
      return from_lanes<Value>([&](int lane) { return values[step * lane]; });
    };
    const auto slope = [&](const double* at_ring) {
      const double* values = at_ring + step * (first_slope_node(ring, grid.radii) - ring);
      Value sum{};
      VLASTA_UNROLL
      for (int node = 0; node < slope_nodes; ++node)
        sum += slope_weights[ring * slope_nodes + node] * of_rings(values + step * node);
      return sum;
    };
    const Value radius = grid.inner_radius + counting_from<Value>(ring) * grid.spacing;
    put<Value>(own + radial_flow * part,
               grid.radius(ring) > 0 ? -of_rings(pair + 1) / radius : -slope(pair + 1));
    put(own + poloidal_flow * part, slope(pair));
    put(own + stream_function * part, of_rings(pair));
  }
};

/// The first of each of such pairs, times `sign`.
struct TakeRealPart {
  ByAngle order;
  int first_ring;
  double sign;
  const double* pairs;
  double* values;

  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const std::int64_t ring = first_ring + column;
    values[line * order.grid.radii + ring] = sign * pairs[2 * order.at(line, ring)];
  }
};

}  // namespace vlasta::inline codelets
