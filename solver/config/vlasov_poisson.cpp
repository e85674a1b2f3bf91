#include <algorithm>
#include <array>

#include "solver/config/fronts.hpp"
#include "solver/config/general_axes.hpp"
#include "solver/config/sections.hpp"
#include "solver/config/timed.hpp"

namespace vlasta {
namespace {

OutputOffer output_offer(const std::vector<Axis>& space_axes) {
  const std::array<std::vector<std::vector<int>>, 3> lowest_modes{
      {{{1}, {2}, {3}, {4}},
       {{1, 0}, {0, 1}, {1, 1}, {1, -1}, {2, 0}, {0, 2}},
       {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}}};
  OutputOffer offer{space_axes, lowest_modes.at(space_axes.size() - 1), {}};
  for (std::size_t d = 0; d < space_axes.size(); ++d)
    offer.slices.push_back({space_axis_names[d], velocity_axis_names[d]});
  return offer;
}

std::vector<Expression> read_drive(const Setting& table, const std::vector<Axis>& space_axes) {
  Names keys;
  for (const Axis& axis : space_axes) keys.push_back("e" + axis.name);
  table.allow(keys);
  std::vector<Expression> components;
  for (const std::string& key : keys)
    components.push_back(read_timed(table.optional(key, 0.0), space_axes));
  return components;
}

/// Ripples would count as a negative flux into a wall, and are all there is beside a front.
bool read_limiter(const Setting& scheme, const Config& config) {
  if (const auto limiter = scheme.unless_auto("limiter"))
    return limiter->choice({"none", "positive"}) == 1;
  return (config.walls && config.walls->any_absorbs()) ||
         std::ranges::any_of(config.species, [&](const SpeciesConfig& species) {
           return starts_beside_vacuum(config, species);
         });
}

OutputOffer read_vlasov_case(const Setting& root, Config& config) {
  const Setting grid = root.required("grid");
  config.space_axes = read_space_axes(grid);
  const Setting species = root.optional("species");
  config.scheme = read_scheme(root.optional("scheme"));
  if (config.space_axes[0].boundary == Boundary::wall) {
    config.walls = read_walls(root.optional("walls"), config);
  } else if (root.has("walls")) {
    root.required("walls").refuse(
        R"(there are none; set grid.x.boundary = "wall", or remove this table)");
  }
  weigh_axis(grid.required("x"), config, config.space_axes[0]);
  config.species = read_species(species, grid, config);
  fit_walls_to_species(root, config);
  config.scheme.keeps_positive = read_limiter(root.required("scheme"), config);
  if (root.has("drive")) config.drive = read_drive(root.required("drive"), config.space_axes);
  return output_offer(config.space_axes);
}

}  // namespace

ModelReader vlasov_poisson_reader() {
  return {ModelName::vlasov_poisson,
          "vlasov-poisson",
          {"species", "drive", "walls"},
          phase_axis_names(),
          read_vlasov_case,
          {"time_step", "space_resolution", "velocity_resolution", "velocity_edge",
           "negative_start", "float32_noise", "wall_spacing", "negative_density",
           "negative_temperature", "mass_balance", "energy_balance", "outflow"}};
}

}  // namespace vlasta
