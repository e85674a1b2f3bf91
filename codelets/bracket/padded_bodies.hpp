#pragma once

#include <cmath>

#include "codelets/bracket/waves.hpp"

// The pointwise steps of a bracket, as for_each bodies. A cell is one point or wave of one group,
// and walks through that group's planes.
namespace vlasta::inline codelets {

/// Complex planes on the padded grid, laid out as (y, group, plane, x). All their lines along
/// either axis are then evenly spaced, and so one batch of transforms.
template <class Real>
struct PaddedPlanes {
  AmplitudeOf<Real>* values;
  int padded_x;
  int groups;
  int planes;  ///< Of each group.

  /// That of a group's first plane. The next plane's is `padded_x` further on.
  VLASTA_FORMULA AmplitudeOf<Real>* at(int group, int x, int y) const {
    return values + (std::int64_t{y} * groups + group) * planes * padded_x + x;
  }
};

/// Writes the waves of each group's gradients: those of the potentials, and then those of g.
template <class Real>
struct PadGradients {
  BracketShape shape;
  BracketBatch batch;
  StripOf<Real> g;
  int first_group;  ///< Within the batch.
  PaddedPlanes<Real> gradients;
  bool writes_padding;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const WavePlane& plane = shape.plane;
    const int group = static_cast<int>(column) / plane.padded_x;
    const int index = static_cast<int>(column) % plane.padded_x;
    const int x = mode_at(index, plane.padded_x);
    const int y = mode_at(static_cast<int>(row), plane.padded_y);
    AmplitudeOf<Real>* to = gradients.at(group, index, static_cast<int>(row));
    const std::int64_t step = plane.padded_x;
    if (!plane.holds(x, y)) {
      for (int at = 0; writes_padding && at < gradients.planes; ++at) to[at * step] = {0, 0};
      return;
    }
    const double kx = x * plane.lowest_kx;
    const double ky = y * plane.lowest_ky;
    const int own = first_group + group;
    const double j0 = batch.j0_of(own, plane)[2 * plane.wave_of(x, y)];
    const ModeInPlanes<double> field(plane, batch.field, x, y);
    for (int potential = 0; potential < shape.potentials; ++potential, to += step)
      *to = gradient_of(field[batch.plane_of(own, potential)], j0 * kx, j0 * ky).as<Real>();
    const int velocities = shape.velocities;
    if (velocities == 0) return;
    const ModeInPlanes<Real> from(plane, g, x, y);
    // Loads go ahead of stores, which a compiler must assume to touch them.
    constexpr int at_once = 4;
    for (int first = 0; first < velocities; first += at_once) {
      AmplitudeOf<Real> waves[at_once] = {};
      VLASTA_UNROLL
      for (int v = 0; v < at_once; ++v) {
        if (first + v < velocities) waves[v] = from[own * velocities + first + v];
      }
      VLASTA_UNROLL
      for (int v = 0; v < at_once; ++v) {
        if (first + v < velocities) to[(first + v) * step] = gradient_of<Real>(waves[v], kx, ky);
      }
    }
  }
};

/// Takes the bracket at each point, for two planes of g in each plane of `products`.
template <class Real>
struct MultiplyGradients {
  BracketShape shape;
  BracketBatch batch;
  int first_group;
  PaddedPlanes<Real> gradients;
  PaddedPlanes<Real> products;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int group = static_cast<int>(column) / gradients.padded_x;
    const int x = static_cast<int>(column) % gradients.padded_x;
    const std::int64_t step = gradients.padded_x;
    const AmplitudeOf<Real>* __restrict from = gradients.at(group, x, static_cast<int>(row));
    AmplitudeOf<Real>* __restrict to = products.at(group, x, static_cast<int>(row));
    const auto multiply = [&](const auto& psi) {
      const auto at = [&](int v) {
        return bracket_of(psi(v), from[(shape.potentials + v) * step]);
      };
      const int pairs = shape.velocities / 2;
      for (int pair = 0; pair < pairs; ++pair) to[pair * step] = {at(2 * pair), at(2 * pair + 1)};
      if (pairs < products.planes) to[pairs * step] = {at(2 * pairs), 0};
    };
    const AmplitudeOf<Real> phi = *from;
    if (shape.potentials == 1) return multiply([&](int) { return phi; });
    const AmplitudeOf<Real> parallel = from[step];
    const double* speeds = batch.speeds_of(first_group + group, shape.velocities);
    multiply([&](int v) { return phi - static_cast<Real>(speeds[v]) * parallel; });
  }
};

/// Keeps the waves of the transformed products that a WavePlane holds.
template <class Real>
struct TruncateProducts {
  WavePlane plane;
  PaddedPlanes<Real> products;
  StripOf<Real> result;
  int first_group;
  int velocities;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int group = static_cast<int>(column) / plane.row_waves();
    const int x = plane.mode_x(static_cast<int>(column));
    const int y = static_cast<int>(row);
    const std::int64_t step = plane.padded_x;
    const AmplitudeOf<Real>* __restrict waves = products.at(group, wrap(x, plane.padded_x), y);
    const AmplitudeOf<Real>* __restrict mirrors =
        products.at(group, wrap(-x, plane.padded_x), wrap(-y, plane.padded_y));
    const ModeInPlanes<Real> to(plane, result, x, y);
    const Real scale = 1 / static_cast<Real>(plane.padded_points());
    const int first = (first_group + group) * velocities;
    for (int pair = 0; pair < products.planes; ++pair) {
      const auto both = PlanePair<Real>::split(waves[pair * step], mirrors[pair * step], scale);
      to.set(first + 2 * pair, both.first);
      if (2 * pair + 1 < velocities) to.set(first + 2 * pair + 1, both.second);
    }
  }
};

/// The highest frequency with which each group's flow can turn a wave, over each line along y.
/// That of A is for particles of the `highest_speed`.
template <class Real>
struct FastestTurning {
  WavePlane plane;
  PaddedPlanes<Real> gradients;
  double highest_speed;
  double* frequencies;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t column) const {
    const int group = static_cast<int>(column) / plane.padded_x;
    const int x = static_cast<int>(column) % plane.padded_x;
    const auto turning = [&](int y, int potential) {
      const AmplitudeOf<Real> psi = gradients.at(group, x, y)[potential * plane.padded_x];
      return std::abs(psi.imag) * (plane.highest_x * plane.lowest_kx) +
             std::abs(psi.real) * (plane.highest_y * plane.lowest_ky);
    };
    double fastest = 0;
    for (int y = 0; y < plane.padded_y; ++y) {
      const double frequency =
          turning(y, 0) + (gradients.planes > 1 ? highest_speed * turning(y, 1) : 0);
      if (frequency > fastest) fastest = frequency;
    }
    frequencies[column] = fastest;
  }
};

}  // namespace vlasta::inline codelets
