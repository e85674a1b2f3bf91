#include <fmt/core.h>

#include "solver/models/grids.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/model_kind.hpp"
#include "solver/models/tilings.hpp"
#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta {
namespace {

class VlasovPoissonKind final : public ModelKind {
 public:
  std::string title(const Config& config) const override {
    return fmt::format("{0}D{0}V", config.space_axes.size());
  }

  std::vector<CaseNote> check(const Config& config) const override {
    check_initial_state(config);
    std::vector<CaseNote> notes;
    for (const SpeciesConfig& species : config.species)
      notes.push_back(
          recurrence_note(config, species.name, config.space_axes, species.velocity_axes));
    return notes;
  }

  bool uses_spare_tiles(const Config& config) const override {
    return vlasta::uses_spare_tiles(config.scheme.interpolation,
                                    static_cast<int>(config.space_axes.size()));
  }

  std::vector<Tiling> tilings(const Config& config, const RunPlan& plan,
                              int blocks) const override {
    return choose_tilings(config, plan, blocks);
  }

  Costs costs(const Config& config, const RunPlan& plan, int rank) const override {
    const OutputConfig& output = config.output;
    const bool kicks_copies =
        output.snapshot_every + output.slices_every + output.moments_every + config.pca.every > 0;
    Ledger ledger(config, plan, rank);
    const std::size_t field_scratch = PoissonKernel::scratch_size(box_of(config.space_axes));
    ledger.reserve_scratch(field_scratch, field_scratch);
    ledger.costs().small_bytes =
        2 * value_bytes *
        static_cast<double>((config.space_axes.size() + 1) * points_of(config.space_axes));
    ledger.costs().tasks = 1 + static_cast<int>(config.species.size());
    for (std::size_t index = 0; index < config.species.size(); ++index) {
      const SpeciesConfig& species = config.species[index];
      const Tiling& tiling = plan.tilings[index];
      ledger.hold(species, tiling, kicks_copies);
      ledger.add_drifts(species, tiling, config.scheme.splitting == Splitting::strang ? 1 : 2);
      ledger.add_kicks(species, tiling, 1);
    }
    return ledger.costs();
  }

  std::unique_ptr<TaskModel> make(const ModelContext& context) const override {
    return std::make_unique<VlasovPoisson>(context);
  }
};

}  // namespace

const ModelKind& vlasov_poisson_kind() {
  static const VlasovPoissonKind kind;
  return kind;
}

}  // namespace vlasta
