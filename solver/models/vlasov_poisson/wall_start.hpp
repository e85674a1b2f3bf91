#pragma once

#include <array>
#include <optional>

#include "solver/config/config.hpp"
#include "solver/output/arrays.hpp"

// What the walls had collected when the snapshot that a case starts from was written.
namespace vlasta {

using WallCharges = std::array<double, 2>;

ArrayLayout wall_charge_layout(const Config& config);

/// What a snapshot says of its walls. Version 0.1 wrote only the potential.
struct StoredWalls {
  std::optional<WallCharges> charges;
  std::optional<double> voltage;  ///< Of the right wall against the left.
};
StoredWalls read_stored_walls(const Config& config);

/// The charges on the floating walls that raise that voltage by `rise`.
WallCharges charges_for(const Config& config, double rise);

}  // namespace vlasta
