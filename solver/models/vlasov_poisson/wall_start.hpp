#pragma once

#include <array>
#include <optional>

#include "solver/io/arrays.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

// What the walls had collected when the snapshot that a case starts from was written.
namespace vlasta::inline models::vlasov_poisson {

using WallCharges = std::array<double, 2>;

ArrayLayout wall_charge_layout(const VlasovConfig& config);

/// What a snapshot says of its walls. Version 0.1 wrote only the potential.
struct StoredWalls {
  std::optional<WallCharges> charges;
  std::optional<double> voltage;  ///< Of the right wall against the left.
};
StoredWalls read_stored_walls(const VlasovConfig& config);

/// The charges on the floating walls that raise that voltage by `rise`.
WallCharges charges_for(const VlasovConfig& config, double rise);

}  // namespace vlasta::inline models::vlasov_poisson
