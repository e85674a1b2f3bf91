#pragma once

#include "codelets/pca/subspace.hpp"
#include "solver/models/costs.hpp"

namespace vlasta {

/// One species' f as a matrix of features by samples.
struct PcaShape {
  PcaShape(const Config& config, const SpeciesConfig& species);

  pca::Side features;
  pca::Side samples;
  pca::Dimensions size;
};

/// How a product with the state is shared out.
struct PcaWork {
  PcaWork(const Config& config, const RunPlan& plan);

  /// Strips that add to the same rows of a product take turns on this many parts.
  int lanes;
  int gpu_panel_values;

  std::size_t cpu_scratch(const PcaShape& shape) const;
  std::size_t gpu_scratch(const PcaShape& shape) const;
};

/// Adds the memory of the config's PCA, if it has one.
void add_pca_costs(const Config& config, const RunPlan& plan, Costs& costs);

}  // namespace vlasta
