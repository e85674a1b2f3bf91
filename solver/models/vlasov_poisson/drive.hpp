#pragma once

#include "solver/models/vlasov_poisson/species.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// The external field, and the sums that give its work.
class Drive {
 public:
  Drive(const Context& context, const VlasovConfig& config, const std::deque<Species>& species);

  /// An array over space for each velocity axis.
  Buffer& at(double time) { return values_.at(time); }

  /// Before a kick, with no magnetic field, leaves each DriveSum of a species in `sums`.
  /// `space_weights` may be empty.
  void measure(std::size_t species, const Distribution& f, double time, Buffer& total_field,
               const Buffers& space_weights);
  Buffer& sums(std::size_t species) const { return *sums_[species].sum().tile(); }

 private:
  TimeTable values_;
  std::deque<Buffer> weights_;
  std::deque<Reduction> sums_;
};

}  // namespace vlasta::inline models::vlasov_poisson
