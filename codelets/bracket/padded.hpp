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
  /// With no velocities it transforms the potentials alone. On a CPU, the work must be in place.
  PaddedSteps(const BracketShape& shape, int chunk);
  /// On the thread of each GPU that will transform.
  void plan(Cuda& device);

  const BracketShape& shape() const { return shape_; }
  /// The doubles that hold one group's gradients, and those with its products.
  static std::size_t gradients_size(const BracketShape& shape);
  static std::size_t group_size(const BracketShape& shape);
  /// One that keeps a GPU busy for much longer than a launch takes, fits in so many `doubles`, and
  /// cuts `groups` evenly.
  static int chunk_for_gpu(const BracketShape& shape, int groups, double doubles);

  /// Of the chunks that so many groups take.
  std::size_t size(int groups) const { return round_up(groups, chunk_) * group_size(shape_); }
  std::size_t gradients_size() const { return chunk_ * gradients_size(shape_); }

  template <class Action>
  void for_each_chunk(int groups, const Action& action) const {
    for (int first = 0; first < groups; first += chunk_)
      action(Range{first, std::min(first + chunk_, groups)});
  }

  template <class Real, class Device>
  void pad(Device& device, const BracketBatch& batch, const StripOf<Real>& g, Range chunk,
           const PaddedWork& work) const {
    for_each(device, plane().padded_y, chunk.size() * plane().padded_x,
             PadGradients<Real>{shape_, batch, g, chunk.begin, gradients<Real>(work.waves),
                                work.waves == work.points});
  }

  template <class Real, class Device>
  void to_points(Device& device, const PaddedWork& work) const {
    along_x(device, backward_, gradients<Real>(work.waves), gradients<Real>(work.halves));
    backward_.along_y.run(device, values_in<Real>(work.halves), values_in<Real>(work.points));
  }

  template <class Real, class Device>
  void multiply(Device& device, const BracketBatch& batch, Range chunk,
                const PaddedWork& work) const {
    for_each(device, plane().padded_y, chunk.size() * plane().padded_x,
             MultiplyGradients<Real>{shape_, batch, chunk.begin, gradients<Real>(work.points),
                                     products<Real>(work)});
  }

  template <class Real, class Device>
  void to_waves(Device& device, const PaddedWork& work) const {
    const PaddedPlanes<Real> planes = products<Real>(work);
    forward_->along_y.run(device, &planes.values->real, &planes.values->real);
    along_x(device, *forward_, planes, planes);
  }

  template <class Real, class Device>
  void truncate(Device& device, Range chunk, const PaddedWork& work,
                const StripOf<Real>& result) const {
    for_each(device, plane().rows(), chunk.size() * plane().row_waves(),
             TruncateProducts<Real>{plane(), products<Real>(work), result, chunk.begin,
                                    shape_.velocities});
  }

  /// All five, for each chunk in turn.
  template <class Real, class Device>
  void run(Device& device, const BracketBatch& batch, const StripOf<Real>& g,
           const StripOf<Real>& result, const PaddedWork& work) const {
    for_each_chunk(batch.groups, [&](Range chunk) {
      pad(device, batch, g, chunk, work);
      to_points<Real>(device, work);
      multiply<Real>(device, batch, chunk, work);
      to_waves<Real>(device, work);
      truncate(device, chunk, work, result);
    });
  }

  /// Writes the `FastestTurning` of the potentials: `padded_x` values for each group of the batch.
  template <class Real, class Device>
  void find_fastest(Device& device, const BracketBatch& batch, double highest_speed,
                    double* frequencies) const {
    const PaddedWork work = PaddedWork::in_place(device.scratch.data());
    for_each_chunk(batch.groups, [&](Range chunk) {
      pad(device, batch, StripOf<Real>{}, chunk, work);
      to_points<Real>(device, work);
      for_each(device, 1, chunk.size() * plane().padded_x,
               FastestTurning<Real>{plane(), gradients<Real>(work.points), highest_speed,
                                    frequencies + std::int64_t{chunk.begin} * plane().padded_x});
    });
  }

 private:
  struct Transforms {
    FftBatch along_x;  ///< For as many rows as a WavePlane has.
    FftBatch along_y;
  };

  const WavePlane& plane() const { return shape_.plane; }
  Transforms transforms_of(FftKind kind, int planes) const;

  template <class Real>
  PaddedPlanes<Real> gradients(double* memory) const {
    return {amplitudes(values_in<Real>(memory)), plane().padded_x, chunk_,
            shape_.potentials + shape_.velocities};
  }
  template <class Real>
  PaddedPlanes<Real> products(const PaddedWork& work) const {
    return {amplitudes(values_in<Real>(work.points + gradients_size())), plane().padded_x, chunk_,
            divide_up(shape_.velocities, 2)};
  }

  /// The third of the rows that is only padding, in the middle, is left out.
  template <class Real, class Device>
  void along_x(Device& device, const Transforms& transforms, const PaddedPlanes<Real>& from,
               const PaddedPlanes<Real>& to) const {
    for (const int row : {0, plane().padded_y - plane().rows()})
      transforms.along_x.run(device, &from.at(0, 0, row)->real, &to.at(0, 0, row)->real);
  }

  BracketShape shape_;
  int chunk_;
  Transforms backward_;
  std::optional<Transforms> forward_;
};

}  // namespace vlasta::inline codelets
