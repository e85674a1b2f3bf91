#pragma once

#include "solver/io/arrays.hpp"
#include "solver/models/flux_tube/measurement.hpp"

namespace vlasta::inline models::flux_tube {

enum class Verdict { undecided, converged, stable };

/// The rate and frequency of one ky, and how they have settled. Its members are all doubles, so
/// that a checkpoint can hold it as an array.
struct ModeGrowth {
  double log_scale = 0;      ///< Of the true waves over those of the state.
  double log_amplitude = 0;  ///< Of the true root mean square of φ.
  double has_amplitude = 0;
  double growth = 0;  ///< Since the last row, as is the phase.
  double phase = 0;
  double rate = 0;  ///< Over the last step.
  double frequency = 0;

  /// The values that these have kept near to, and since when.
  double steady_rate = 0;
  double steady_frequency = 0;
  double steady_since = 0;
  /// The highest `log_amplitude` in this period and in the one before, and how many periods in a
  /// row have had a lower one.
  double peak = 0;
  double earlier_peak = 0;
  double periods = 0;
  double falls = 0;
  double verdict = 0;
};

/// Follows each ky through a run.
class WaveGrowth {
 public:
  explicit WaveGrowth(const TubeCase& config) : config_(config), modes_(config.plane.rows()) {}

  /// The state after some substeps, or unless `has_moved` the one that a run starts or resumes
  /// from.
  void add(const Measurement& now, bool has_moved);
  void end_step(std::int64_t step);
  /// For each ky, the power of 2 that the state must now be multiplied by. Empty if none need be.
  /// Collective.
  std::vector<double> rescale(const Measurement& now, const World& world);

  /// Whether every ky but 0 has a verdict, and there is one.
  bool is_decided() const;
  void write_row(RowWriter& row, const Coordinate& ky) const;
  std::vector<CaseNote> notes() const;
  std::span<double> stored() {
    return {&modes_.front().log_scale, modes_.size() * sizeof(ModeGrowth) / sizeof(double)};
  }

 private:
  void judge(ModeGrowth& mode, double time) const;

  const TubeCase& config_;
  std::vector<ModeGrowth> modes_;
};

}  // namespace vlasta::inline models::flux_tube
