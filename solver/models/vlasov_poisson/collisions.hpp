#pragma once

#include <vector>

#include "codelets/collision/collide.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/vlasov_poisson/profile.hpp"

namespace vlasta {

/// The collisions of one species with itself.
class Collisions {
 public:
  Collisions(Runtime& runtime, const Config& config, Distribution& f);

  /// For a row of tiles with all velocities, and the frequency at `time`.
  void submit(const StateStrip& row, double time, double dt);

  /// What they need in a step, on a rank that kicks so many rows.
  static void count(Ledger& ledger, const Config& config, const SpeciesConfig& species,
                    const Tiling& tiling, int rows);

 private:
  Runtime& runtime_;
  Distribution& f_;
  bool keeps_positive_;
  Collision collision_;
  Buffer tables_;
  Profile frequency_;
};

}  // namespace vlasta
