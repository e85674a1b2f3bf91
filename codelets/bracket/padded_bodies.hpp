#pragma once

#include <cmath>

#include "codelets/bracket/waves.hpp"

// The pointwise steps of a bracket, as for_each bodies. A cell is one point or wave of one group,
// and walks through that group's planes.
namespace vlasta::inline codelets {

/// Complex planes on the padded grid, laid out as (y, group, plane, x). All their lines along
/// either axis are then evenly spaced, and so one batch of transforms.
struct PaddedPlanes {
  Amplitude* values;
  int padded_x;
  int groups;
  int planes;  ///< Of each group.

  /// That of a group's first plane. The next plane's is `padded_x` further on.
  VLASTA_FORMULA Amplitude* at(int group, int x, int y) const {
    return values + (std::int64_t{y} * groups + group) * planes * padded_x + x;
  }
};

/// Writes the waves of each group's gradients: that of ψ, and then those of its planes of g.
struct PadGradients {
  WavePlane plane;
  BracketBatch batch;
  Strip g;
  int first_group;  ///< Within the batch.
  PaddedPlanes gradients;
  bool writes_padding;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int group = static_cast<int>(column) / plane.padded_x;
    const int index = static_cast<int>(column) % plane.padded_x;
    const int x = mode_at(index, plane.padded_x);
    const int y = mode_at(static_cast<int>(row), plane.padded_y);
    Amplitude* to = gradients.at(group, index, static_cast<int>(row));
    const std::int64_t step = plane.padded_x;
    if (!plane.holds(x, y)) {
      for (int at = 0; writes_padding && at < gradients.planes; ++at) to[at * step] = {0, 0};
      return;
    }
    const double kx = x * plane.lowest_kx;
    const double ky = y * plane.lowest_ky;
    const int own = first_group + group;
    const double j0 = batch.j0_of(own, plane)[2 * plane.wave_of(x, y)];
    *to = gradient_of(ModeInPlanes(plane, batch.phi, x, y)[batch.z_of(own)], j0 * kx, j0 * ky);
    const int velocities = gradients.planes - 1;
    if (velocities == 0) return;
    const ModeInPlanes from(plane, g, x, y);
    // Loads go ahead of stores, which a compiler must assume to touch them.
    constexpr int at_once = 4;
    for (int first = 0; first < velocities; first += at_once) {
      Amplitude waves[at_once] = {};
      VLASTA_UNROLL
      for (int v = 0; v < at_once; ++v) {
        if (first + v < velocities) waves[v] = from[own * velocities + first + v];
      }
      VLASTA_UNROLL
      for (int v = 0; v < at_once; ++v) {
        if (first + v < velocities) to[(first + v + 1) * step] = gradient_of(waves[v], kx, ky);
      }
    }
  }
};

/// Takes the bracket at each point, for two planes of g in each plane of `products`.
struct MultiplyGradients {
  PaddedPlanes gradients;
  PaddedPlanes products;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int group = static_cast<int>(column) / gradients.padded_x;
    const int x = static_cast<int>(column) % gradients.padded_x;
    const std::int64_t step = gradients.padded_x;
    const Amplitude* __restrict from = gradients.at(group, x, static_cast<int>(row));
    Amplitude* __restrict to = products.at(group, x, static_cast<int>(row));
    const Amplitude psi = *from;
    const int pairs = (gradients.planes - 1) / 2;
    for (int pair = 0; pair < pairs; ++pair) {
      const Amplitude first = from[(2 * pair + 1) * step];
      const Amplitude second = from[(2 * pair + 2) * step];
      to[pair * step] = {bracket_of(psi, first), bracket_of(psi, second)};
    }
    if (pairs < products.planes)
      to[pairs * step] = {bracket_of(psi, from[(2 * pairs + 1) * step]), 0};
  }
};

/// Keeps the waves of the transformed products that a WavePlane holds.
struct TruncateProducts {
  WavePlane plane;
  PaddedPlanes products;
  Strip result;
  int first_group;
  int velocities;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int group = static_cast<int>(column) / plane.row_waves();
    const int x = plane.mode_x(static_cast<int>(column));
    const int y = static_cast<int>(row);
    const std::int64_t step = plane.padded_x;
    const Amplitude* __restrict waves = products.at(group, wrap(x, plane.padded_x), y);
    const Amplitude* __restrict mirrors =
        products.at(group, wrap(-x, plane.padded_x), wrap(-y, plane.padded_y));
    const ModeInPlanes to(plane, result, x, y);
    const double scale = 1 / static_cast<double>(plane.padded_points());
    const int first = (first_group + group) * velocities;
    for (int pair = 0; pair < products.planes; ++pair) {
      const PlanePair both = PlanePair::split(waves[pair * step], mirrors[pair * step], scale);
      to.set(first + 2 * pair, both.first);
      if (2 * pair + 1 < velocities) to.set(first + 2 * pair + 1, both.second);
    }
  }
};

/// The highest frequency with which each group's flow can turn a wave, over each line along y.
struct FastestTurning {
  WavePlane plane;
  PaddedPlanes gradients;
  double* frequencies;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t column) const {
    const int group = static_cast<int>(column) / plane.padded_x;
    const int x = static_cast<int>(column) % plane.padded_x;
    double fastest = 0;
    for (int y = 0; y < plane.padded_y; ++y) {
      const Amplitude psi = *gradients.at(group, x, y);
      const double frequency = std::abs(psi.imag) * (plane.highest_x * plane.lowest_kx) +
                               std::abs(psi.real) * (plane.highest_y * plane.lowest_ky);
      if (frequency > fastest) fastest = frequency;
    }
    frequencies[column] = fastest;
  }
};

}  // namespace vlasta::inline codelets
