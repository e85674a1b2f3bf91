#pragma once

#include "solver/models/slab/tables.hpp"
#include "solver/models/slab/wave_arrays.hpp"

namespace vlasta {

/// For each wave of the plane, a multiple of the perturbation's ∫ |g|² / F. Of a large grid it
/// samples some planes.
std::vector<double> initial_spectrum(const Config& config, const SlabTables& tables);

// Both write this rank's `strips_to_write`.

void fill_from_perturbation(const Config& config, const WaveArrays& arrays, int threads);
/// `source` holds g as a snapshot does.
void fill_from_points(const Config& config, const SlabTables& tables, const WaveArrays& arrays,
                      ArrayReader& source);

}  // namespace vlasta
