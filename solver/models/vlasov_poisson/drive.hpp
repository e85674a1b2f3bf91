#pragma once

#include "solver/models/vlasov_poisson/species.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// The external field, and the sums that give its work.
class Drive {
 public:
  Drive(const Context& context, const VlasovConfig& config, const std::deque<Species>& species);

  /// Leaves the sum of `field` and the drive at `time` in `total_field()`.
  void add_to(Buffer& field, double time);
  const DistributedArray& total_field() const { return total_field_; }

  /// Before a kick, leaves each DriveSum of a species in `sums`. `space_weights` may be empty.
  void measure(std::size_t species, const Distribution& f, const Buffers& space_weights);
  Buffer& sums(std::size_t species) const { return *sums_[species].sum().tile(); }

 private:
  DistributedArray total_field_;
  TimeTable values_;
  double time_ = 0;
  std::deque<Buffer> weights_;
  std::deque<Reduction> sums_;
};

}  // namespace vlasta::inline models::vlasov_poisson
