#pragma once

#include <array>

#include "solver/models/slab/measurement.hpp"
#include "solver/models/slab/rate_integral.hpp"

namespace vlasta::inline models::slab {

/// What depends on the substeps before: the balance of the free energy, and the mean error of μ.
class SlabHistory {
 public:
  /// The integrated drive and dissipation, and the substeps since the last row.
  using RowSums = std::array<double, 3>;
  /// The members in order, as checkpoints hold them.
  using Stored = std::array<double, 33>;

  static constexpr double most_imbalance = 0.01;
  /// Looser than at the start: the short waves of a cascade do little but get dissipated.
  static constexpr double most_mean_mu_error = 0.03;

  static SlabHistory from_stored(const Stored& stored);
  /// For a run that began without these checks. Its balance is judged from here on, and its μ only
  /// if that is sound here.
  static SlabHistory from_row_sums(const RowSums& sums);
  Stored stored() const;

  /// The state after a substep, or with `substep` 0 the one that a run starts or resumes from.
  void add(const SlabMeasurement& now, double substep);
  /// Begins the count of substeps anew.
  RowSums take_sums();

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

}  // namespace vlasta::inline models::slab
