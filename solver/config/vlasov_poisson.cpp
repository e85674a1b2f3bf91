#include <array>

#include "solver/config/sections.hpp"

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

OutputOffer read(const Setting& root, Config& config) {
  const Setting grid = root.required("grid");
  config.space_axes = read_space_axes(grid);
  config.species = read_species(root.optional("species"), grid, config.space_axes);
  config.scheme = read_scheme(root.optional("scheme"));
  return output_offer(config.space_axes);
}

}  // namespace

ModelReader vlasov_poisson_reader() {
  return {ModelName::vlasov_poisson, "vlasov-poisson", {"species"}, phase_axis_names(), read};
}

}  // namespace vlasta
