#pragma once

#include "solver/array/tile_row.hpp"
#include "solver/models/slab/tables.hpp"

namespace vlasta::inline models::slab {

/// For each wave of the plane, a multiple of the perturbation's ∫ |g|² / F. Of a large grid it
/// samples some planes.
std::vector<double> initial_spectrum(const SlabConfig& config, const SlabTables& tables);

// Both write these `rows` of the state, which hold all waves.

void fill_from_perturbation(const SlabConfig& config, std::span<const TileRow> rows, int threads);
/// `source` holds g as a snapshot does.
void fill_from_points(const SlabConfig& config, const SlabTables& tables,
                      std::span<const TileRow> rows, ArrayReader& source,
                      const ArrayLayout& layout);

}  // namespace vlasta::inline models::slab
