#pragma once

#include <deque>
#include <optional>

#include "solver/models/distribution.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/vlasov_poisson/profile.hpp"

namespace vlasta {

/// The external field, and the sums that give its work.
class Drive {
 public:
  Drive(Runtime& runtime, const RunPlan& plan, const Config& config,
        std::deque<Distribution>& species);

  /// Leaves the sum of `field` and the drive at `time` in `total_field()`.
  void add_to(Buffer& field, double time);
  Buffer& total_field() { return total_field_; }

  /// Before a kick, leaves each DriveSum of a species in `sums`. `space_weights` may be empty.
  void measure(std::size_t species, const Buffers& space_weights);
  Buffer& sums(std::size_t species) { return sums_[species].sum(); }

  /// What it needs in a step with so many kicks.
  static void count(Ledger& ledger, const Config& config, const RunPlan& plan, int rank, int kicks);

 private:
  Runtime& runtime_;
  const RunPlan& plan_;
  std::deque<Distribution>& species_;
  Buffer total_field_;
  Profile values_;
  double time_ = 0;
  std::deque<AllSum> sums_;
};

}  // namespace vlasta
