#pragma once

#include "solver/analysis/pca/history.hpp"
#include "solver/config/config.hpp"
#include "solver/io/array_file.hpp"

namespace vlasta::pca {

/// The arrays of one species in pca.h5.
struct ResultLayouts {
  ResultLayouts(const Config& config, const SpeciesGrid& species, int times);

  ArrayLayout mean;
  ArrayLayout basis;
  ArrayLayout coefficients;
  ArrayLayout variance;
  ArrayLayout variance_ratio;
  ArrayLayout spread;
  ArrayLayout error;
};

Coordinate time_axis(const Config& config, int times);

void write_results(ArrayFile& file, const ResultLayouts& layouts, const Matrix& directions,
                   const Matrix& mean, History& history);

}  // namespace vlasta::pca
