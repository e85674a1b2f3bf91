#pragma once

#include <functional>
#include <span>

#include "solver/array/tile_row.hpp"

namespace vlasta::inline array {

/// Writes whole rows of a state's matrix, from `first_row` on. Several threads call it at once.
using RowSampler = std::function<void(int first_row, std::span<double> values)>;

/// Fills strips that hold the same rows, and together all columns. It uses threads of its own,
/// since a run on GPUs may have no CPU worker to evaluate an expression.
void fill_on_host(std::span<const TileRow> strips, const RowSampler& sample, int threads);

}  // namespace vlasta::inline array
