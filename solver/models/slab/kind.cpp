#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solver/models/model_kind.hpp"
#include "solver/models/slab/costs.hpp"
#include "solver/models/slab/model.hpp"
#include "solver/models/slab/soundness.hpp"

namespace vlasta {
namespace {

CaseNote waves_note(const Config& config) {
  const WavePlane plane = slab_grid(config).plane;
  return {"waves", fmt::format("kx up to {:.4g} and ky up to {:.4g}, with {} bracket",
                               plane.highest_x * plane.lowest_kx, plane.highest_y * plane.lowest_ky,
                               has_bracket(config) ? "a dealiased" : "no")};
}

CaseNote substep_note(const Config& config) {
  const SlabTables tables(config);
  const double longest = std::min(tables.stable_step(0), tables.accurate_step(0));
  const double parts = std::ceil(config.time.dt / longest);
  return {"substep",
          fmt::format("up to {:.3g} with no flow, so a step is {}", longest,
                      parts > 1 ? fmt::format("cut into at least {}", parts) : "whole at first")};
}

class SlabKind final : public ModelKind {
 public:
  std::string title(const Config& /*config*/) const override { return "gyrokinetic slab"; }

  std::vector<CaseNote> check(const Config& config) const override {
    const CaseNote substep = substep_note(config);
    check_initial_state(config);
    const SpeciesConfig& ions = config.species.front();
    std::vector notes{waves_note(config), substep};
    if (config.space_axes[2].points > 2) {
      notes.push_back(
          recurrence_note(config, ions.name, {&config.space_axes[2], 1}, ions.velocity_axes));
    }
    return notes;
  }

  void check_soundness(const Config& config) const override { check_slab_grid(config); }

  std::vector<Tiling> tilings(const Config& config, const RunPlan& plan,
                              int blocks) const override {
    return {slab_tiling(config, plan, blocks)};
  }

  int batch(const Config& config, const RunPlan& plan) const override {
    return plan.tilings.front().slow.widest() / slab_grid(config).v_points;
  }

  Costs costs(const Config& config, const RunPlan& plan, int rank) const override {
    return slab_costs(config, plan, rank);
  }

  std::unique_ptr<TaskModel> make(const ModelContext& context) const override {
    return std::make_unique<GyrokineticSlab>(context);
  }
};

}  // namespace

const ModelKind& slab_kind() {
  static const SlabKind kind;
  return kind;
}

}  // namespace vlasta
