#pragma once

#include <cstddef>

#include "codelets/bracket/kernel.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// A BracketBatch before its buffers have addresses. Each tile, of g and of the field alike, holds
/// one block of the waves of some planes.
struct BatchShape {
  StripShape planes;
  StripShape field;
  Range groups;
  int z_points = 1;
  int groups_a_j0 = 1;
  std::int64_t j0_at = 0;  ///< In the buffer of tables.
  std::int64_t speeds_at = 0;

  BracketBatch of(const Strip& potentials, In tables) const {
    return {groups.begin,
            groups.size(),
            z_points,
            potentials,
            tables.data() + j0_at,
            groups_a_j0,
            tables.data() + speeds_at};
  }
};

/// The memory traffic of one pass that reads and writes a batch's padded planes.
inline double padded_pass_bytes(const PaddedSteps& steps, int groups) {
  return 16.0 * static_cast<double>(steps.size(groups));
}

struct TakeBracket {
  static constexpr const char* name = "fft_bracket";
  static constexpr double passes = 2.5;
  const BracketKernel& kernel;
  const BatchShape& shape;

  double bytes() const { return passes * padded_pass_bytes(kernel.steps(), shape.groups.size()); }

  template <class Device>
  void run(Device& device, Many<In> field, In tables, Many<In> g, Many<Out> result) const {
    with_precision(shape.planes.precision, [&]<class Real>() {
      kernel.run(device, shape.of(shape.field.of(field), tables), shape.planes.of<Real>(g),
                 shape.planes.of<Real>(result));
    });
  }
};

/// A step of the unfused bracket. Its work space holds the whole batch, chunk after chunk.
struct BracketStep {
  const PaddedSteps& steps;
  const BatchShape& shape;

  double bytes() const {
    return TakeBracket::passes / 5 * padded_pass_bytes(steps, shape.groups.size());
  }

  /// Calls `action.operator()<Real>(chunk, its work)`.
  template <class Action>
  void for_each_chunk(const double* work, const Action& action) const {
    with_precision(shape.planes.precision, [&]<class Real>() {
      steps.for_each_chunk(shape.groups.size(), [&](Range chunk) {
        action.template operator()<Real>(
            chunk, PaddedWork::in_place(const_cast<double*>(work) + steps.size(chunk.begin)));
      });
    });
  }
};

struct PadBatch : BracketStep {
  static constexpr const char* name = "transpose_pad";

  template <class Device>
  void run(Device& device, Many<In> field, In tables, Many<In> g, Out work) const {
    const BracketBatch batch = shape.of(shape.field.of(field), tables);
    for_each_chunk(work.data(), [&]<class Real>(Range chunk, const PaddedWork& own) {
      steps.pad(device, batch, shape.planes.of<Real>(g), chunk, own);
    });
  }
};

struct BatchToPoints : BracketStep {
  static constexpr const char* name = "fft_backward";

  template <class Device>
  void run(Device& device, InOut work) const {
    for_each_chunk(work.data(), [&]<class Real>(Range, const PaddedWork& own) {
      steps.to_points<Real>(device, own);
    });
  }
};

struct MultiplyBatch : BracketStep {
  static constexpr const char* name = "fft_product";

  template <class Device>
  void run(Device& device, In tables, InOut work) const {
    const BracketBatch batch = shape.of({}, tables);
    for_each_chunk(work.data(), [&]<class Real>(Range chunk, const PaddedWork& own) {
      steps.multiply<Real>(device, batch, chunk, own);
    });
  }
};

struct BatchToWaves : BracketStep {
  static constexpr const char* name = "fft_forward";

  template <class Device>
  void run(Device& device, InOut work) const {
    for_each_chunk(work.data(), [&]<class Real>(Range, const PaddedWork& own) {
      steps.to_waves<Real>(device, own);
    });
  }
};

struct TruncateBatch : BracketStep {
  static constexpr const char* name = "transpose_truncate";

  template <class Device>
  void run(Device& device, In work, Many<Out> result) const {
    for_each_chunk(work.data(), [&]<class Real>(Range chunk, const PaddedWork& own) {
      steps.truncate(device, chunk, own, shape.planes.of<Real>(result));
    });
  }
};

/// Writes, from `at` on, `padded_x` frequencies with which the flow at each z turns waves.
struct FindFastestFlow {
  static constexpr const char* name = "fft_flow";
  const PaddedSteps& steps;
  const BatchShape& shape;
  double highest_speed = 0;
  std::size_t at = 0;

  double bytes() const { return 3 * padded_pass_bytes(steps, shape.groups.size()); }

  template <class Device>
  void run(Device& device, Many<In> field, In tables, InOut record) const {
    with_precision(steps.shape().precision, [&]<class Real>() {
      steps.find_fastest<Real>(device, shape.of(shape.field.of(field), tables), highest_speed,
                               record.data() + at);
    });
  }
};

}  // namespace vlasta::inline codelets
