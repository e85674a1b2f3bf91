#pragma once

#include "solver/models/flux_tube/case.hpp"
#include "solver/models/registry.hpp"

namespace vlasta::inline models::flux_tube {

/// The periodic slab: one species on the user's own nodes of v, in a uniform field.
struct SlabCase final : TubeCase {
  bool is_slab() const override { return true; }
  StepLimits step_limits(const TubeTables& tables) const override;
  std::string describe_short_wave(int wave) const override;

  OutputOffer read(const Setting& root) override;
  std::string title() const override { return "gyrokinetic slab"; }
  std::vector<CaseNote> check() const override;
  void check_soundness() const override;

  double eta() const { return plasma.species[0].temperature_gradient; }
  double highest_kz() const;
};

ModelEntry slab_entry();

}  // namespace vlasta::inline models::flux_tube
