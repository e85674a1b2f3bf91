#include <fmt/core.h>

#include <cmath>

#include "solver/models/model_kind.hpp"
#include "solver/models/slab/costs.hpp"
#include "solver/models/slab/model.hpp"

namespace vlasta {
namespace {

CaseNote waves_note(const Config& config) {
  const WavePlane plane = slab_grid(config).plane;
  return {"waves", fmt::format("kx up to {:.4g} and ky up to {:.4g}, with {} bracket",
                               plane.highest_x * plane.lowest_kx, plane.highest_y * plane.lowest_ky,
                               has_bracket(config) ? "a dealiased" : "no")};
}

CaseNote stability_note(const Config& config) {
  const double stable = SlabTables(config).stable_step(0);
  const double parts = std::ceil(config.time.dt / stable);
  return {"stable dt",
          fmt::format("{:.3g} with no flow, so a step is {}", stable,
                      parts > 1 ? fmt::format("cut into at least {}", parts) : "whole at first")};
}

class SlabKind final : public ModelKind {
 public:
  std::string title(const Config& /*config*/) const override { return "gyrokinetic slab"; }

  std::vector<CaseNote> check(const Config& config) const override {
    const CaseNote stability = stability_note(config);
    check_initial_state(config);
    const SpeciesConfig& ions = config.species.front();
    std::vector notes{waves_note(config), stability};
    if (config.space_axes[2].points > 2) {
      notes.push_back(
          recurrence_note(config, ions.name, {&config.space_axes[2], 1}, ions.velocity_axes));
    }
    return notes;
  }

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
