#pragma once

#include <cmath>

#include "codelets/common/box.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// For each of `count` moments, the weight of f at every point of a strip.
struct MomentWeights {
  const double* values = nullptr;
  std::int64_t moment_step = 0;
  int count = 0;
  bool of_entropy = false;  ///< Whether they weigh −f ln f instead, which is 0 where f is negative.

  VLASTA_FORMULA double weighed(double f) const {
    return of_entropy ? (f > 0 ? -f * std::log(f) : 0) : f;
  }
  VLASTA_FORMULA double of(int moment, int point) const {
    return values[moment * moment_step + point];
  }
};

/// A GPU shares the points of few items among blocks, if it has this much scratch. It takes the
/// end.
inline constexpr std::size_t velocity_sums_scratch = 1 << 16;

/// Writes each moment as an array over the items of a strip whose items lie side by side.
template <class Real = double>
void sum_velocities(Cpu& device, const StripOf<Real>& strip, MomentWeights weights, double* sums);
template <class Real = double>
void sum_velocities(Cuda& device, const StripOf<Real>& strip, MomentWeights weights, double* sums);

/// `weights` has an array over all `velocities` for each moment, of which it takes the first
/// `count`.
struct SumVelocityMoments {
  static constexpr const char* name = "reduction_velocities";
  StripShape shape;
  int first_velocity = 0;
  int velocities = 0;
  int count = 0;
  bool of_entropy = false;

  double bytes() const { return shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In weights, Out sums) const {
    with_precision(shape.precision, [&]<class Real>() {
      sum_velocities(device, shape.of<Real>(tiles),
                     {weights.data() + first_velocity, velocities, count, of_entropy}, sums.data());
    });
  }
};

/// Of a velocity: 1, v and v².
inline constexpr int power_count = 3;

/// For each power, node of an axis and item: a weight. The items lie side by side.
struct LineWeights {
  const double* values = nullptr;
  std::int64_t node_step = 0;
  std::int64_t power_step = 0;
  int nodes = 0;
};

/// Sums each line of consecutive points with each of its weights, into an array by power, line and
/// item. No tile cuts a line.
template <class Real>
void sum_lines(Cpu& device, const StripOf<Real>& strip, LineWeights weights, double* sums);
template <class Real>
void sum_lines(Cuda& device, const StripOf<Real>& strip, LineWeights weights, double* sums);

/// Sums a row of tiles over one velocity axis after another, with weights that differ from item to
/// item. It writes an array over the items for each choice of powers, the first axis's fastest.
struct SumWithLineWeights {
  static constexpr const char* name = "reduction_lines";
  StripShape shape;
  Box box;  ///< The velocities that the row has.
  std::int64_t weight_stride = 0;

  double bytes() const { return shape.bytes(); }
  std::size_t first_sums() const {
    return std::size_t{power_count} * (shape.points() / box.nodes[0].size()) * shape.batch;
  }
  /// The axes write its halves in turn.
  std::size_t scratch_size() const { return 2 * first_sums(); }

  /// `weights` has a tile for each axis.
  template <class Device>
  void run(Device& device, Many<In> tiles, Many<In> weights, Out sums) const {
    StripShape partial{{0, shape.points()}, shape.batch, shape.batch, 1};
    const double* from = nullptr;
    for (int axis = 0; axis < weights.size(); ++axis) {
      const bool is_last = axis + 1 == weights.size();
      const Range nodes = box.nodes[axis];
      const LineWeights along{weights[axis].data() + nodes.begin * weight_stride, weight_stride,
                              box.extents[axis] * weight_stride, nodes.size()};
      double* to = is_last ? sums.data() : &device.scratch[axis % 2 * first_sums()];
      if (axis == 0) {
        with_precision(shape.precision,
                       [&]<class Real>() { sum_lines(device, shape.of<Real>(tiles), along, to); });
      } else {
        sum_lines(device, partial.with([&](int) { return from; }), along, to);
      }
      partial.first_point[1] = partial.points() / nodes.size() * power_count;
      from = to;
    }
  }
};

}  // namespace vlasta::inline codelets
