#include "solver/models/flux_tube/history.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "solver/models/flux_tube/gyroaverage.hpp"

namespace vlasta::inline models::flux_tube {

History History::from_stored(const Stored& stored) { return std::bit_cast<History>(stored); }

History History::from_row_sums(const RowSums& sums) {
  History history;
  history.drive_ = RateIntegral(sums[0]);
  history.dissipation_ = RateIntegral(sums[1]);
  history.substeps_ = sums[2];
  history.is_mu_exempt_ = 1;
  return history;
}

History::Stored History::stored() const { return std::bit_cast<Stored>(*this); }

void History::add(const Measurement& now, double substep) {
  const bool is_first = drive_.samples() == 0;
  if (substep == 0 && !is_first) return;
  drive_.add(substep, now.drive);
  dissipation_.add(substep, now.dissipation);
  mu_error_.add(now.mu_error, substep);
  energy_ = now.free_energy();
  peak_energy_ = std::max(peak_energy_, energy_);
  if (is_first) {
    first_conserved_ = conserved();
    if (now.mu_error.larger() <= most_mu_error) is_mu_exempt_ = 0;
  } else {
    ++substeps_;
  }
}

double History::imbalance() const {
  // Under this, the squares of some values of g underflow.
  constexpr double least_energy = 1e-250;
  if (!drive_.has_full_order()) return 0;
  return std::abs(conserved() - first_conserved_) /
         std::max({peak_energy_, dissipation_.total(), least_energy});
}

double History::caution() const {
  // The loss over a given time falls as the fifth power of the substep.
  constexpr double most = 4;
  return std::clamp(most * imbalance() / most_imbalance, 1.0, most);
}

}  // namespace vlasta::inline models::flux_tube
