#pragma once

#include "solver/models/slab/tables.hpp"
#include "solver/models/slab/wave_arrays.hpp"

namespace vlasta {

// Both write this rank's `strips_to_write`.

void fill_from_perturbation(const Config& config, const WaveArrays& arrays, int threads);
/// `source` holds g as a snapshot does.
void fill_from_points(const Config& config, const SlabTables& tables, const WaveArrays& arrays,
                      ArrayReader& source);

}  // namespace vlasta
