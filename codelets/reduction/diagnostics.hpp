#pragma once

#include <cstddef>
#include <span>

#include "codelets/reduction/moments.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// A record holds these sums over space, then a species' totals, then all that follows the field's
/// arrays, such as its modes, and then some other buffers.
enum SpaceSum { field_squared, density_sum, density_field_squared, outflow_sum, space_sum_count };

struct RecordSources {
  int points = 0;
  int dimensions = 0;
  const double* field = nullptr;
  const double* force = nullptr;  ///< The field, with any drive.
  const double* moments = nullptr;
  std::span<const double> lost;
  std::span<const double> modes;
  StripWeights weights = {};
  int force_components = dimensions;
  std::span<const double> others[3] = {};
  std::span<const double> run_sums = {};  ///< On a CPU, what `sum_runs` has left, if anything.

  VLASTA_FORMULA int copied() const {
    return total_count +
           static_cast<int>(modes.size() + others[0].size() + others[1].size() + others[2].size());
  }
  VLASTA_FORMULA double copy(int index) const {
    if (index < total_count) return moments[points + index];
    std::size_t later = index - total_count;
    if (later < modes.size()) return modes[later];
    later -= modes.size();
    int other = 0;
    while (later >= others[other].size()) later -= others[other++].size();
    return others[other][later];
  }

  VLASTA_FORMULA double square_of(const double* vector, int components, int point) const {
    double squared = 0;
    for (int axis = 0; axis < components; ++axis) {
      const double component = vector[static_cast<std::size_t>(axis) * points + point];
      squared += component * component;
    }
    return squared;
  }

  VLASTA_FORMULA void add(int point, double (&sums)[space_sum_count]) const {
    const double squared = square_of(field, dimensions, point);
    const double weight = weights.of_point(point);
    const double density = weight * moments[point];
    sums[field_squared] += weight * squared;
    sums[density_sum] += density;
    sums[density_field_squared] +=
        density * (force == field ? squared : square_of(force, force_components, point));
    if (static_cast<std::size_t>(point) < lost.size()) sums[outflow_sum] += lost[point];
  }
};

/// Summing in runs keeps the rounding of a million equal terms from piling up.
inline constexpr int points_a_run = 256;
/// Writes each SpaceSum of each of these runs, at its place among all.
void sum_runs(const RecordSources& sources, Range runs, double* sums);

void write_record(Cpu& device, const RecordSources& sources, double* record);
void write_record(Cuda& device, const RecordSources& sources, double* record);
inline constexpr std::size_t cuda_record_scratch = 1024;

/// Some of the runs of a record's sums over space.
struct SumOverSpace {
  static constexpr const char* name = "reduction_space";
  int points = 0;
  int dimensions = 0;
  int force_components = 0;
  Range runs;

  double bytes() const { return 8.0 * (dimensions + 1) * points_a_run * runs.size(); }

  void run(Cpu& /*device*/, In field, In force, In moments, In lost, Many<In> weights,
           InOut sums) const {
    RecordSources sources{points, dimensions, field.data(), force.data(), moments.data(), lost, {}};
    sources.force_components = force_components;
    if (weights.size() > 0) sources.weights.points = weights[0].data();
    sum_runs(sources, runs, sums.data());
  }
};

/// Writes one species' record of a step into a log.
struct RecordDiagnostics {
  static constexpr const char* name = "reduction_diagnostics";
  int points = 0;
  int dimensions = 0;
  int force_components = 0;
  std::size_t at = 0;

  double bytes() const { return 8.0 * (dimensions + 1) * points; }

  /// `weights` of the points and `run_sums` are each one buffer, or none.
  template <class Device>
  void run(Device& device, In field, In force, In moments, In lost, Many<In> weights,
           Many<In> others, Many<In> run_sums, InOut log) const {
    const auto modes = field.subspan(static_cast<std::size_t>(dimensions + 1) * points);
    RecordSources sources{points,         dimensions, field.data(), force.data(),
                          moments.data(), lost,       modes};
    sources.force_components = force_components;
    if (weights.size() > 0) sources.weights.points = weights[0].data();
    for (int other = 0; other < others.size(); ++other) sources.others[other] = others[other];
    if (run_sums.size() > 0) sources.run_sums = run_sums[0];
    write_record(device, sources, log.data() + at);
  }
};

}  // namespace vlasta::inline codelets
