#include <fmt/format.h>

#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/initial_fields.hpp"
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
      std::max({need_of_oscillations(config, initial_densities(config), strongest_initial_b(config))
                    .granted(config.time),
                need_of_collisions(config).granted(config.time),
                need_of_drives(config).granted(config.time)});
  return {"substeps",
          count == 1
              ? "1 a step, at the start"
              : fmt::format("{} a step, at the start; traffic and tasks are those of one", count)};
}

}  // namespace

std::string VlasovConfig::title() const {
  return fmt::format("{}D{}V", space_axes.size(), velocity_dimensions);
}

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

std::vector<RankAxis> VlasovConfig::rank_axes() const {
  std::vector<RankAxis> axes{{"species", RankAxis::independent, static_cast<int>(species.size())}};
  for (int index = 0; index < velocity_dimensions; ++index) {
    const bool is_inner = index + 1 < velocity_dimensions;
    RankAxis& axis =
        axes.emplace_back(RankAxis{species[0].velocity_axes[index].name,
                                   is_inner ? RankAxis::inner : RankAxis::slowest, INT_MAX});
    if (index == 0 && walls && (walls->sides[0].reflects || walls->sides[1].reflects) && is_inner)
      axis.keeper = "a reflecting wall";
    if (is_magnetised()) axis.keeper = "a magnetic field";
    for (const SpeciesConfig& own : species) {
      const Axis& nodes = own.velocity_axes[index];
      axis.parts = std::min(axis.parts, nodes.points);
      if (is_inner && !std::ranges::all_of(own.velocity_axes, &Axis::is_uniform))
        axis.keeper = "an uneven velocity axis";
      if (!nodes.is_uniform() && nodes.boundary == Boundary::periodic)
        axis.keeper = "a periodic axis with uneven nodes";
      if (own.collisions && own.collisions->kind == CollisionOperator::dougherty)
        axis.keeper = fmt::format("species.{}.collisions", format_key(own.name));
    }
  }
  return axes;
}

std::vector<Tiling> VlasovConfig::tilings(const RunPlan& plan, const BlockCounts& blocks) const {
  std::vector<Tiling> all;
  for (int index = 0; const SpeciesConfig& own : species) {
    all.push_back(tiling_for_sweeps(
        plan, space_axes, own.velocity_axes, blocks, scheme.interpolation, precision,
        plan.ranks_of("species", index++, static_cast<int>(species.size()))));
  }
  return all;
}

std::unique_ptr<TaskModel> VlasovConfig::make(const ModelContext& context) const {
  return std::make_unique<VlasovPoisson>(context, *this);
}

}  // namespace vlasta::inline models::vlasov_poisson
