#pragma once

#include "solver/array/tile_row.hpp"
#include "solver/models/flux_tube/tables.hpp"

namespace vlasta::inline models::flux_tube {

/// For each wave of the plane, a multiple of the perturbation's ∫ |g|² / F. Of a large grid it
/// samples some planes.
std::vector<double> initial_spectrum(const TubeCase& config);

// Both write these `rows` of the state, which hold all waves.

void fill_from_config(const TubeCase& config, std::span<const TileRow> rows, int threads);
/// `source` holds each species' g as a snapshot does, in the `layouts`.
void fill_from_points(const TubeCase& config, std::span<const TileRow> rows, ArrayReader& source,
                      std::span<const ArrayLayout> layouts);

}  // namespace vlasta::inline models::flux_tube
