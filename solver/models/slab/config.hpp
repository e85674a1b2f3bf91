#pragma once

#include "solver/models/case.hpp"

namespace vlasta::inline models::slab {

struct Plasma {
  double eta = 0;
  double tau = 1;
  double hyperviscosity = 0;
  bool nonlinear = true;
  bool zonal_response = true;  ///< Electrons do not shield the mean of φ over y and z.
};

/// A case of the gyrokinetic slab. Its one species has the axes v and mu.
struct SlabConfig final : Case {
  std::vector<RankAxis> rank_axes() const override { return {}; }
  Plasma plasma;
  Expression perturbation;                 ///< The initial g / F.
  bool is_same_at_all_velocities = false;  ///< It then starts much faster.

  OutputOffer read(const Setting& root) override;
  std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& asked) const override;
  std::unique_ptr<TaskModel> make(const ModelContext& context) const override;
  std::string title() const override { return "gyrokinetic slab"; }
  std::vector<CaseNote> check() const override;
  void check_soundness() const override;
  int batch(const RunPlan& plan) const override;
};

}  // namespace vlasta::inline models::slab
