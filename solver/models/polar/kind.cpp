#include <fmt/core.h>

#include "solver/models/model_kind.hpp"
#include "solver/models/polar/costs.hpp"
#include "solver/models/polar/polar_model.hpp"
#include "solver/models/polar/soundness.hpp"
#include "solver/models/polar/substeps.hpp"
#include "solver/models/polar/tiling.hpp"

namespace vlasta {
namespace {

class PolarKind final : public ModelKind {
 public:
  std::string title(const Config& config) const override {
    if (config.model == ModelName::guiding_centre) return "guiding centres";
    return config.model == ModelName::gyrokinetic ? "gyrokinetic" : "drift-kinetic";
  }

  std::vector<CaseNote> check(const Config& config) const override {
    config.polar->initial.check_everywhere(phase_axes(config, config.species[0]));
    const PolarGeometry geometry(config);
    if (!geometry.is_kinetic) return {};
    std::vector notes{
        recurrence_note(config, "ions", {&config.space_axes[2], 1}, {&geometry.v, 1})};
    notes.push_back({"substeps", fmt::format("{:g} a step, and more as the flow grows",
                                             fewest_substeps(config, geometry))});
    return notes;
  }

  void check_soundness(const Config& config) const override { check_polar_start(config); }

  void keep_defaults_of(ArrayReader& checkpoint, Config& config) const override {
    keep_modes_of(checkpoint, config);
  }

  std::optional<Exchange> only_exchange(const Config& config) const override {
    const PolarGeometry geometry(config);
    if (geometry.is_kinetic && !geometry.takes_differences) return {};
    return Exchange::halo;
  }

  std::vector<Tiling> tilings(const Config& config, const RunPlan& plan,
                              int blocks) const override {
    return {choose_polar_tiling(config, plan, blocks)};
  }

  Costs costs(const Config& config, const RunPlan& plan, int rank) const override {
    return polar_costs(config, plan, rank);
  }

  std::unique_ptr<TaskModel> make(const ModelContext& context) const override {
    const PolarGeometry geometry(context.config);
    if (!geometry.is_kinetic) return make_guiding_centre(context);
    return geometry.takes_differences ? make_finite_difference(context)
                                      : make_semi_lagrangian(context);
  }
};

}  // namespace

const ModelKind& polar_kind() {
  static const PolarKind kind;
  return kind;
}

}  // namespace vlasta
