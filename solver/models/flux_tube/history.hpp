#pragma once

#include <array>

#include "solver/models/flux_tube/measurement.hpp"
#include "solver/models/flux_tube/rate_integral.hpp"

namespace vlasta::inline models::flux_tube {

/// What depends on the substeps before: the balance of the free energy, and the mean error of μ.
class History {
 public:
  /// The integrated drive and dissipation, and the substeps since the last row.
  using RowSums = std::array<double, 3>;
  /// The members in order, as checkpoints hold them.
  using Stored = std::array<double, 33>;

  static constexpr double most_imbalance = 0.01;
  /// Looser than at the start: the short waves of a cascade do little but get dissipated.
  static constexpr double most_mean_mu_error = 0.03;

  static History from_stored(const Stored& stored);
  /// For a run that began without these checks. Its balance is judged from here on, and its μ only
  /// if that is sound here.
  static History from_row_sums(const RowSums& sums);
  Stored stored() const;

  /// The state after a substep, or with `substep` 0 the one that a run starts or resumes from.
  void add(const Measurement& now, double substep);
  /// Instead, where there is no balance to keep.
  void count(int substeps) { substeps_ += substeps; }
  void correct_dissipation(double amount) { dissipation_.shift(amount); }
  void begin_row() { substeps_ = 0; }

  double substeps() const { return substeps_; }
  double integrated_drive() const { return drive_.total(); }
  double integrated_dissipation() const { return dissipation_.total(); }
  /// Whether the first free energy, and so all that became of it, is small beside the drive.
  bool has_outgrown_start() const { return drive_.total() > 100 * first_conserved_; }

  /// The change of the free energy that drive and dissipation do not explain, over the larger of
  /// its peak and of what was dissipated. The equations in space keep it at 0.
  double imbalance() const;
  /// By how much to shorten the substeps, from 1 to 4, so that the imbalance all but stops growing.
  double caution() const;
  /// The measurements' mean over time.
  double mu_error() const { return is_mu_exempt_ > 0 ? 0 : mu_error_.larger(); }

 private:
  double conserved() const { return energy_ - drive_.total() + dissipation_.total(); }

  RateIntegral drive_;
  RateIntegral dissipation_;
  WaveMean mu_error_;
  double substeps_ = 0;
  double energy_ = 0;
  double peak_energy_ = 0;
  double first_conserved_ = 0;
  double is_mu_exempt_ = 0;
};

}  // namespace vlasta::inline models::flux_tube
