#include <fmt/format.h>

#include "solver/base/input_error.hpp"
#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"
#include "solver/models/vlasov_poisson/model.hpp"
#include "solver/models/vlasov_poisson/soundness.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

CaseNote order_note(const VlasovConfig& config) {
  const Splitting splitting = config.scheme.splitting;
  const int order = splitting == Splitting::order6 ? 6 : (splitting == Splitting::order4 ? 4 : 2);
  const bool is_reversible = std::ranges::none_of(config.species, [](const SpeciesConfig& species) {
    return species.collisions || species.has_source();
  });
  if (order > 2 && !is_reversible) {
    return {"order", fmt::format("second order in time: collisions, sources and sinks take forward "
                                 "half steps around order{}",
                                 order)};
  }
  return {"order", fmt::format("{} order in time",
                               order == 2 ? "second" : (order == 4 ? "fourth" : "sixth"))};
}

CaseNote substeps_note(const VlasovConfig& config) {
  const int count =
      std::max({need_of_oscillations(config, initial_densities(config)).granted(config.time),
                need_of_collisions(config).granted(config.time),
                need_of_drives(config).granted(config.time)});
  return {"substeps",
          count == 1
              ? "1 a step, at the start"
              : fmt::format("{} a step, at the start; traffic and tasks are those of one", count)};
}

}  // namespace

std::string VlasovConfig::title() const { return fmt::format("{0}D{0}V", space_axes.size()); }

std::vector<CaseNote> VlasovConfig::check() const {
  check_initial_state(*this);
  check_timed_expressions(*this);
  std::vector<CaseNote> notes{order_note(*this),
                              substeps_note(*this),
                              {"limiter", scheme.keeps_positive ? "positive" : "none"}};
  for (const SpeciesConfig& own : species)
    notes.push_back(recurrence_note(own.name, space_axes, own.velocity_axes));
  return notes;
}

std::optional<Exchange> VlasovConfig::only_exchange() const {
  for (const SpeciesConfig& own : species) {
    const Axis& slowest = own.velocity_axes.back();
    if (!own.collisions && slowest.is_uniform()) continue;
    if (runtime.exchange != Exchange::halo) return Exchange::transpose;
    if (!own.collisions) {
      throw InputError(
          fmt::format(R"({}: runtime.exchange: "halo" needs even nodes along {}; set it to "auto")",
                      file, slowest.name));
    }
    throw InputError(
        fmt::format("{}: runtime.exchange: \"halo\" cuts the velocities, and "
                    "species.{}.collisions needs them whole; set it to \"auto\"",
                    file, format_key(own.name)));
  }
  return {};
}

std::vector<Tiling> VlasovConfig::tilings(const RunPlan& plan, const BlockCounts& blocks) const {
  std::vector<Tiling> all;
  for (const SpeciesConfig& own : species)
    all.push_back(tiling_for_sweeps(plan, space_axes, own.velocity_axes, blocks,
                                    scheme.interpolation, precision));
  return all;
}

std::unique_ptr<TaskModel> VlasovConfig::make(const ModelContext& context) const {
  return std::make_unique<VlasovPoisson>(context, *this);
}

}  // namespace vlasta::inline models::vlasov_poisson
