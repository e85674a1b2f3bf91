#include <fmt/format.h>

#include "solver/models/polar/guiding_centre.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta::inline models::polar {

std::vector<CaseNote> PolarConfig::check() const {
  initial.check_everywhere(phase_axes(*this, species_grids[0]));
  if (!is_kinetic()) return {};
  const PolarGeometry geometry(*this);
  const Axis along_field = torus ? Axis{"", 1, 0, torus->line_length()} : space_axes[2];
  return {recurrence_note("ions", {&along_field, 1}, {&geometry.v, 1}),
          {"substeps", fmt::format("{:g} a step, and more as the flow grows",
                                   fewest_substeps(*this, geometry))}};
}

std::optional<Exchange> PolarConfig::only_exchange() const {
  if (is_kinetic() && advection == PolarScheme::semi_lagrangian) return {};
  return Exchange::halo;
}

std::vector<RankAxis> PolarConfig::rank_axes() const {
  if (!is_kinetic()) return {};
  const PolarGeometry geometry(*this);
  return {{"mu", RankAxis::independent, geometry.mu.points, "", true},
          {"v", RankAxis::slowest, geometry.v.points}};
}

std::unique_ptr<TaskModel> PolarConfig::make(const ModelContext& context) const {
  if (mapped) return make_mapped_disc(context, *this);
  if (!is_kinetic()) return std::make_unique<GuidingCentre>(context, *this);
  if (torus) return make_torus(context, *this);
  return advection == PolarScheme::finite_difference ? make_finite_difference(context, *this)
                                                     : make_semi_lagrangian(context, *this);
}

}  // namespace vlasta::inline models::polar
