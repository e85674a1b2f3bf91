#pragma once

#include <cstddef>

#include "codelets/bracket/kernel.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// A BracketBatch before its buffers have addresses. Each tile, of g and of φ alike, holds one
/// block of the waves of some planes.
struct BatchShape {
  StripShape planes;
  Range groups;
  int z_points = 1;
  std::size_t j0_at = 0;  ///< In the buffer of tables.

  BracketBatch of(const Many<In>& phi, In tables) const {
    return {groups.begin, groups.size(), z_points, planes.of(phi), tables.data() + j0_at};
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
  void run(Device& device, Many<In> phi, In tables, Many<In> g, Many<Out> result) const {
    kernel.run(device, shape.of(phi, tables), shape.planes.of(g), shape.planes.of(result));
  }
};

/// A step of the unfused bracket. Its work space holds the whole batch, chunk after chunk.
struct BracketStep {
  const PaddedSteps& steps;
  const BatchShape& shape;

  double bytes() const {
    return TakeBracket::passes / 5 * padded_pass_bytes(steps, shape.groups.size());
  }

  template <class Action>
  void for_each_chunk(const double* work, const Action& action) const {
    steps.for_each_chunk(shape.groups.size(), [&](Range chunk) {
      action(chunk, PaddedWork::in_place(const_cast<double*>(work) + steps.size(chunk.begin)));
    });
  }
};

struct PadBatch : BracketStep {
  static constexpr const char* name = "transpose_pad";

  template <class Device>
  void run(Device& device, Many<In> phi, In tables, Many<In> g, Out work) const {
    const BracketBatch batch = shape.of(phi, tables);
    const Strip planes = shape.planes.of(g);
    for_each_chunk(work.data(), [&](Range chunk, const PaddedWork& own) {
      steps.pad(device, batch, planes, chunk, own);
    });
  }
};

struct BatchToPoints : BracketStep {
  static constexpr const char* name = "fft_backward";

  template <class Device>
  void run(Device& device, InOut work) const {
    for_each_chunk(work.data(),
                   [&](Range, const PaddedWork& own) { steps.to_points(device, own); });
  }
};

struct MultiplyBatch : BracketStep {
  static constexpr const char* name = "fft_product";

  template <class Device>
  void run(Device& device, InOut work) const {
    for_each_chunk(work.data(),
                   [&](Range chunk, const PaddedWork& own) { steps.multiply(device, chunk, own); });
  }
};

struct BatchToWaves : BracketStep {
  static constexpr const char* name = "fft_forward";

  template <class Device>
  void run(Device& device, InOut work) const {
    for_each_chunk(work.data(), [&](Range, const PaddedWork& own) { steps.to_waves(device, own); });
  }
};

struct TruncateBatch : BracketStep {
  static constexpr const char* name = "transpose_truncate";

  template <class Device>
  void run(Device& device, In work, Many<Out> result) const {
    const Strip planes = shape.planes.of(result);
    for_each_chunk(work.data(), [&](Range chunk, const PaddedWork& own) {
      steps.truncate(device, chunk, own, planes);
    });
  }
};

/// Writes, from `at` on, `padded_x` frequencies with which the flow at each z turns waves.
struct FindFastestFlow {
  static constexpr const char* name = "fft_flow";
  const PaddedSteps& steps;
  const BatchShape& shape;
  std::size_t at = 0;

  double bytes() const { return 3 * padded_pass_bytes(steps, shape.groups.size()); }

  template <class Device>
  void run(Device& device, Many<In> phi, In tables, InOut record) const {
    const BracketBatch batch = shape.of(phi, tables);
    const PaddedWork work = PaddedWork::in_place(device.scratch.data());
    steps.for_each_chunk(batch.groups, [&](Range chunk) {
      steps.pad(device, batch, batch.phi, chunk, work);
      steps.to_points(device, work);
      steps.find_fastest(device, chunk, work, record.data() + at);
    });
  }
};

}  // namespace vlasta::inline codelets
