#include <fmt/core.h>

#include <algorithm>

#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"
#include "solver/input_error.hpp"
#include "solver/models/general_axes.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/model_kind.hpp"
#include "solver/models/tilings.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"
#include "solver/models/vlasov_poisson/model.hpp"
#include "solver/models/vlasov_poisson/soundness.hpp"

namespace vlasta {
namespace {

CaseNote order_note(const Config& config) {
  const Splitting splitting = config.scheme.splitting;
  const int order = splitting == Splitting::order6 ? 6 : (splitting == Splitting::order4 ? 4 : 2);
  const bool is_reversible = std::ranges::none_of(config.species, [](const SpeciesConfig& species) {
    return species.collisions || species.has_supply();
  });
  if (order > 2 && !is_reversible) {
    return {"order", fmt::format("second order in time: collisions, sources and sinks take forward "
                                 "half steps around order{}",
                                 order)};
  }
  return {"order", fmt::format("{} order in time",
                               order == 2 ? "second" : (order == 4 ? "fourth" : "sixth"))};
}

CaseNote substeps_note(const Config& config) {
  const int count =
      std::max({need_of_oscillations(config, initial_densities(config)).granted(config.time),
                need_of_collisions(config).granted(config.time),
                need_of_drives(config).granted(config.time)});
  return {"substeps",
          count == 1
              ? "1 a step, at the start"
              : fmt::format("{} a step, at the start; traffic and tasks are those of one", count)};
}

class VlasovPoissonKind final : public ModelKind {
 public:
  std::string title(const Config& config) const override {
    return fmt::format("{0}D{0}V", config.space_axes.size());
  }

  std::vector<CaseNote> check(const Config& config) const override {
    check_initial_state(config);
    check_stored_states(config);
    check_timed_expressions(config);
    if (config.walls) sampled(config.walls->background, config.space_axes);
    std::vector<CaseNote> notes{order_note(config),
                                substeps_note(config),
                                {"limiter", config.scheme.keeps_positive ? "positive" : "none"}};
    for (const SpeciesConfig& species : config.species)
      notes.push_back(
          recurrence_note(config, species.name, config.space_axes, species.velocity_axes));
    return notes;
  }

  void check_soundness(const Config& config) const override { check_vlasov_poisson_case(config); }

  std::optional<Exchange> only_exchange(const Config& config) const override {
    for (const SpeciesConfig& species : config.species) {
      const Axis& slowest = species.velocity_axes.back();
      if (!species.collisions && slowest.is_uniform()) continue;
      if (config.runtime.exchange != Exchange::halo) return Exchange::transpose;
      if (!species.collisions) {
        throw InputError(fmt::format(
            R"({}: runtime.exchange: "halo" needs even nodes along {}; set it to "auto")",
            config.file, slowest.name));
      }
      throw InputError(
          fmt::format("{}: runtime.exchange: \"halo\" cuts the velocities, and "
                      "species.{}.collisions needs them whole; set it to \"auto\"",
                      config.file, format_key(species.name)));
    }
    return {};
  }

  bool uses_spare_tiles(const Config& /*config*/) const override { return true; }

  std::vector<Tiling> tilings(const Config& config, const RunPlan& plan,
                              int blocks) const override {
    return choose_tilings(config, plan, blocks);
  }

  Costs costs(const Config& config, const RunPlan& plan, int rank) const override {
    const OutputConfig& output = config.output;
    const bool kicks_copies =
        output.snapshot_every + output.slices_every + output.moments_every + config.pca.every > 0;
    Ledger ledger(config, plan, rank);
    ledger.costs().small_bytes =
        2 * value_bytes *
        static_cast<double>((config.space_axes.size() + 1) * points_of(config.space_axes));
    const bool is_xvx = config.scheme.splitting == Splitting::strang_xvx;
    const bool has_supplies = std::ranges::any_of(config.species, &SpeciesConfig::has_supply);
    const int stages = 1 + static_cast<int>(composition_of(config.scheme.splitting).inner.size());
    const int early_records = has_supplies && !is_xvx ? 1 : 0;
    // Kicks and supplies have entries of their own in the log.
    const int records =
        stages + (has_supplies ? 1 : 0) +
        ((is_xvx && config.walls) || (has_supplies && (is_xvx || stages > 1)) ? 1 : 0);
    ledger.costs().tasks = stages + records * static_cast<int>(config.species.size());
    if (!config.drive.empty()) Drive::count(ledger, config, plan, rank, stages);
    FieldSolver::count(ledger, config);
    if (config.walls) ledger.costs().tasks += is_xvx ? 2 : stages;
    for (std::size_t index = 0; index < config.species.size(); ++index) {
      const SpeciesConfig& species = config.species[index];
      const Tiling& tiling = plan.tilings[index];
      ledger.hold(species, tiling, kicks_copies);
      ledger.add_drifts(species, tiling, is_xvx ? 2 : stages);
      count_walls(ledger, config, plan, rank, index, is_xvx ? 2 : stages);
      ledger.add_kicks(species, tiling, stages);
      ledger.add_measures(tiling, early_records + (species.has_supply() ? 1 : 0));
      if (species.has_supply()) Supply::count(ledger, tiling);
      if (species.collisions)
        Collisions::count(ledger, config, species, tiling, plan.kicked_rows(tiling, rank).size());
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
