#include "solver/models/vlasov_poisson/wall_start.hpp"

#include <algorithm>

#include "solver/io/hdf5.hpp"

namespace vlasta::inline models::vlasov_poisson {

ArrayLayout wall_charge_layout(const VlasovConfig& config) {
  const Axis& x = config.space_axes[0];
  return {"wall_charge",
          "charge that the wall has collected, less what it has emitted",
          {},
          {{"wall", {x.min, x.max}}}};
}

StoredWalls read_stored_walls(const VlasovConfig& config) {
  for (const SpeciesConfig& species : config.species) {
    if (!config.walls || !species.stored) continue;
    const hdf5::Handle file = hdf5::open_file(species.stored->file);
    if (H5Aexists(file, "format_version") <= 0) continue;
    // Along x, at the first y and z.
    const auto first_line = [&](const std::string& path) {
      if (H5Lexists(file, path.c_str(), H5P_DEFAULT) <= 0) return std::vector<double>{};
      const hdf5::Handle dataset = hdf5::open_dataset(file, path);
      hdf5::Extents count = hdf5::extents_of(dataset);
      if (count.empty()) return std::vector<double>{};
      std::fill(count.begin(), count.end() - 1, 1);
      std::vector<double> line(count.back());
      hdf5::read_box(dataset, hdf5::Extents(count.size()), count, line.data());
      return line;
    };
    if (const auto charges = first_line(wall_charge_layout(config).path); !charges.empty())
      return {WallCharges{charges.front(), charges.back()}, {}};
    if (const auto phi = first_line("phi"); !phi.empty()) return {{}, phi.back() - phi.front()};
  }
  return {};
}

WallCharges charges_for(const VlasovConfig& config, double rise) {
  double charge = rise / config.space_axes[0].length();
  for (const Axis& axis : std::span(config.space_axes).subspan(1)) charge *= axis.length();
  const auto floats = [&](int side) {
    return config.walls && !config.walls->sides[side].potential;
  };
  return {floats(0) ? -charge : 0, floats(1) ? charge : 0};
}

}  // namespace vlasta::inline models::vlasov_poisson
