#include <fmt/format.h>

#include "solver/models/slab/model.hpp"

namespace vlasta::inline models::slab {
namespace {

CaseNote waves_note(const SlabConfig& config) {
  const WavePlane plane = slab_grid(config).plane;
  return {"waves", fmt::format("kx up to {:.4g} and ky up to {:.4g}, with {} bracket",
                               plane.highest_x * plane.lowest_kx, plane.highest_y * plane.lowest_ky,
                               has_bracket(config) ? "a dealiased" : "no")};
}

CaseNote substep_note(const SlabConfig& config) {
  const SlabTables tables(config);
  const double longest = std::min(tables.stable_step(0), tables.accurate_step(0));
  const double parts = std::ceil(config.time.dt / longest);
  return {"substep",
          fmt::format("up to {:.3g} with no flow, so a step is {}", longest,
                      parts > 1 ? fmt::format("cut into at least {}", parts) : "whole at first")};
}

}  // namespace

std::vector<CaseNote> SlabConfig::check() const {
  std::vector notes{waves_note(*this), substep_note(*this)};
  const SpeciesGrid& ions = species_grids[0];
  perturbation.check_everywhere(is_same_at_all_velocities ? space_axes : phase_axes(*this, ions));
  if (space_axes[2].points > 2)
    notes.push_back(recurrence_note(ions.name, {&space_axes[2], 1}, ions.velocity_axes));
  return notes;
}

int SlabConfig::batch(const RunPlan& plan) const {
  return plan.tilings.front().slow.widest() / slab_grid(*this).v_points;
}

std::unique_ptr<TaskModel> SlabConfig::make(const ModelContext& context) const {
  return std::make_unique<GyrokineticSlab>(context, *this);
}

}  // namespace vlasta::inline models::slab
