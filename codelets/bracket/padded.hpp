#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "codelets/bracket/padded_bodies.hpp"
#include "codelets/common/for_each.hpp"
#include "codelets/fft/batch.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Where the gradients of a chunk lie as they go to real space. Either all three are the same, or
/// the first two start as zeros and serve nothing else, and their padding need not be written.
struct PaddedWork {
  double* waves;
  double* halves;  ///< Transformed along x.
  double* points;  ///< The products follow these.

  static PaddedWork in_place(double* values) { return {values, values, values}; }
};

/// The five steps of a dealiased bracket, each a pass over whole padded planes. They take a chunk
/// of a batch's groups at a time. A short chunk is transformed like a full one.
class PaddedSteps {
 public:
  /// With no `velocities` it transforms ψ alone. On a CPU, the work must be in place.
  PaddedSteps(const WavePlane& plane, int velocities, int chunk);
  /// On the thread of each GPU that will transform.
  void plan(Cuda& device);

  /// The values of one group's gradients, and of those with its products.
  static std::size_t gradients_size(const WavePlane& plane, int velocities);
  static std::size_t group_size(const WavePlane& plane, int velocities);
  /// One that keeps a GPU busy for much longer than a launch takes, fits in so many `values`, and
  /// cuts `groups` evenly.
  static int chunk_for_gpu(const WavePlane& plane, int velocities, int groups, double values);

  /// Of the chunks that so many groups take.
  std::size_t size(int groups) const {
    return round_up(groups, chunk_) * group_size(plane_, velocities_);
  }
  std::size_t gradients_size() const { return chunk_ * gradients_size(plane_, velocities_); }

  template <class Action>
  void for_each_chunk(int groups, const Action& action) const {
    for (int first = 0; first < groups; first += chunk_)
      action(Range{first, std::min(first + chunk_, groups)});
  }

  template <class Device>
  void pad(Device& device, const BracketBatch& batch, const Strip& g, Range chunk,
           const PaddedWork& work) const {
    for_each(device, plane_.padded_y, chunk.size() * plane_.padded_x,
             PadGradients{plane_, batch, g, chunk.begin, gradients(work.waves),
                          work.waves == work.points});
  }

  template <class Device>
  void to_points(Device& device, const PaddedWork& work) const {
    along_x(device, backward_, gradients(work.waves), gradients(work.halves));
    backward_.along_y.run(device, work.halves, work.points);
  }

  template <class Device>
  void multiply(Device& device, Range chunk, const PaddedWork& work) const {
    for_each(device, plane_.padded_y, chunk.size() * plane_.padded_x,
             MultiplyGradients{gradients(work.points), products(work)});
  }

  template <class Device>
  void to_waves(Device& device, const PaddedWork& work) const {
    const PaddedPlanes planes = products(work);
    forward_->along_y.run(device, &planes.values->real, &planes.values->real);
    along_x(device, *forward_, planes, planes);
  }

  template <class Device>
  void truncate(Device& device, Range chunk, const PaddedWork& work, const Strip& result) const {
    for_each(device, plane_.rows(), chunk.size() * plane_.row_waves(),
             TruncateProducts{plane_, products(work), result, chunk.begin, velocities_});
  }

  /// After `to_points`. Writes `padded_x` values for each group of the batch.
  template <class Device>
  void find_fastest(Device& device, Range chunk, const PaddedWork& work,
                    double* frequencies) const {
    for_each(device, 1, chunk.size() * plane_.padded_x,
             FastestTurning{plane_, gradients(work.points),
                            frequencies + std::int64_t{chunk.begin} * plane_.padded_x});
  }

 private:
  struct Transforms {
    FftBatch along_x;  ///< For as many rows as a WavePlane has.
    FftBatch along_y;
  };

  Transforms transforms_of(FftKind kind, int planes) const;
  PaddedPlanes gradients(double* values) const;
  PaddedPlanes products(const PaddedWork& work) const;

  /// The third of the rows that is only padding, in the middle, is left out.
  template <class Device>
  void along_x(Device& device, const Transforms& transforms, const PaddedPlanes& from,
               const PaddedPlanes& to) const {
    for (const int row : {0, plane_.padded_y - plane_.rows()})
      transforms.along_x.run(device, &from.at(0, 0, row)->real, &to.at(0, 0, row)->real);
  }

  WavePlane plane_;
  int velocities_;
  int chunk_;
  Transforms backward_;
  std::optional<Transforms> forward_;
};

}  // namespace vlasta::inline codelets
