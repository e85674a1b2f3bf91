#pragma once

#include <cstdint>

#include "codelets/common/lanes.hpp"
#include "codelets/polar/grid.hpp"

namespace vlasta::inline codelets {

/// The arrays that are transformed in theta hold one row for each angle, with all of a z block's
/// layers in it. One batch then takes the whole z block.
struct ByAngle {
  PolarGrid grid;
  int layers = 0;
  std::int64_t pitch = 0;

  /// Where the line of a layer and an angle starts. Lines count angles fastest, as in a tile.
  VLASTA_FORMULA std::int64_t start_of(std::int64_t line) const {
    const auto index = static_cast<int>(line);
    return index % grid.angles * pitch + std::int64_t{index / grid.angles} * grid.radii;
  }
};

struct GatherCharge {
  ByAngle order;
  const double* density;
  const double* equilibrium;
  double weight;
  double* charge;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t ring) const {
    put<Value>(charge + order.start_of(line) + ring,
               weight * (fetch<Value>(density + line * order.grid.radii + ring) -
                         fetch<Value>(equilibrium + ring)));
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
    put(to + layer * to_layer + ring * to_ring + column,
        fetch<Value>(from + layer * from_layer + ring * from_ring + column));
  }
};

/// Multiplies each wave by i times its wavenumber, which is that of its row or of its column.
struct Differentiate {
  const double* wavenumbers;
  bool by_row;
  std::int64_t row_step;
  const double* from;
  double* to;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t wave) const {
    const double wavenumber = wavenumbers[by_row ? row : wave];
    const std::int64_t at = row * row_step + 2 * wave;
    to[at] = -wavenumber * from[at + 1];
    to[at + 1] = wavenumber * from[at];
  }
};

/// For each wave in z, a row of each of these integrals over r dr, column by column.
enum WaveSum { potential_sum, potential_squared, potential_charge, wave_sums };

struct SumWaves {
  int radii;
  int columns;
  std::int64_t layer_step;
  const double* areas;
  const double* potential;
  const double* charge;
  double* sums;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t column) const {
    Value sum[wave_sums] = {};
    for (int ring = 0; ring < radii; ++ring) {
      const std::int64_t at = layer * layer_step + std::int64_t{ring} * columns + column;
      const auto phi = fetch<Value>(potential + at);
      sum[potential_sum] += areas[ring] * phi;
      sum[potential_squared] += areas[ring] * phi * phi;
      sum[potential_charge] += areas[ring] * phi * fetch<Value>(charge + at);
    }
    for (int kind = 0; kind < wave_sums; ++kind)
      put(sums + (layer * wave_sums + kind) * columns + column, sum[kind]);
  }
};

inline constexpr int slope_nodes = 5;

/// The first of the nodes that the slope at `ring` comes from.
VLASTA_FORMULA int first_slope_node(int ring, int radii) {
  return ring < 2 ? 0 : (ring + 2 < radii ? ring - 2 : radii - slope_nodes);
}

/// From the potential and its derivatives in theta and z, of which the last may be null.
struct MakeFlow {
  ByAngle order;
  const double* slope_weights;
  const double* potential;
  const double* along_theta;
  const double* along_z;
  double* flow;

  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const PolarGrid& grid = order.grid;
    const auto ring = static_cast<int>(column);
    const std::int64_t start = order.start_of(line);
    const auto slope = [&](const double* values) {
      double sum = 0;
      VLASTA_UNROLL
      for (int node = 0; node < slope_nodes; ++node)
        sum += slope_weights[column * slope_nodes + node] *
               values[start + first_slope_node(ring, grid.radii) + node];
      return sum;
    };
    const std::int64_t part = order.layers * grid.plane();
    double* own = flow + line * grid.radii + ring;
    own[radial_flow * part] = grid.radius(ring) > 0 ? -along_theta[start + ring] / grid.radius(ring)
                                                    : -slope(along_theta);
    own[poloidal_flow * part] = slope(potential);
    own[stream_function * part] = potential[start + ring];
    if (along_z != nullptr) own[parallel_field * part] = -along_z[start + ring];
  }
};

}  // namespace vlasta::inline codelets
