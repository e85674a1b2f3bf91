#pragma once

#include "solver/array/archive.hpp"
#include "solver/models/flux_tube/flux_means.hpp"
#include "solver/models/flux_tube/growth.hpp"
#include "solver/models/flux_tube/history.hpp"

namespace vlasta::inline models::flux_tube {

/// Turns the measurements of a run into its rows, its checks and its closing notes.
class Report {
 public:
  explicit Report(const TubeCase& config);

  /// The state after a `duration` within `step`, which took so many `substeps`. With none, it is
  /// the one that a run starts or resumes from.
  void add(const Measurement& now, std::int64_t step, double duration, int substeps);
  void end_step(std::int64_t step) { growth_.end_step(steps_made(step)); }
  /// For a state that was given at a later step than 0. Means and verdicts count from there.
  void begin_at(std::int64_t step) { first_step_ = static_cast<double>(step); }
  /// After each `add` of a substep.
  std::optional<Finding> judge(const Measurement& now, double substep) const;

  void write_row(RowWriter& row, const Measurement& now, double time) const;
  void begin_row() { history_.begin_row(); }
  std::vector<CaseNote> notes() const;
  void declare(Archive& checkpoint);

  /// By how much to shorten the substeps.
  double caution() const { return watches_balance() ? history_.caution() : 1; }
  WaveGrowth& growth() { return growth_; }

 private:
  /// A step near its limit damps the fastest waves that a flux tube's noise sets off, harmlessly.
  bool watches_balance() const {
    return config_.is_slab() || (!config_.follows_modes() && history_.has_outgrown_start());
  }
  std::int64_t steps_made(std::int64_t step) const { return step - std::llround(first_step_); }
  FluxMeans::Window window() const;
  void write_balance(RowWriter& row, const Measurement& now) const;
  void write_zonal_flow(RowWriter& row, const Measurement& now) const;
  void write_fluxes(RowWriter& row, const Measurement& now) const;
  std::span<const double> shown(const std::vector<double>& by_ky) const {
    return std::span(by_ky).subspan(config_.first_shown_row);
  }

  const TubeCase& config_;
  Coordinate kx_;
  Coordinate ky_;
  double first_step_ = 0;
  History history_;
  std::array<double, 2> last_damping_ = {};  ///< The factor and what it damped, a substep ago.
  WaveGrowth growth_;
  /// The heat flux, each species' heat and particle flux, and the heat at kx = 0 and the lowest ky.
  FluxMeans means_;
};

}  // namespace vlasta::inline models::flux_tube
