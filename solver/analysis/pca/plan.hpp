#pragma once

#include "codelets/pca/subspace.hpp"
#include "solver/array/run_plan.hpp"
#include "solver/config/config.hpp"

namespace vlasta::inline analysis {

/// One species' f as a matrix of features by samples.
struct PcaShape {
  PcaShape(const Config& config, const SpeciesGrid& species);

  /// Most times add little to the basis, and a few fresh directions find that.
  pca::Dimensions narrow() const;
  /// All points of space.
  pca::Side places() const { return {{}, {{features.fast.size() * samples.fast.size(), 1, 1}}}; }
  std::size_t scratch_size() const;

  pca::Side features;
  pca::Side samples;
  pca::Dimensions wide;
  int moments;
};

/// How a product with the state is shared out.
struct PcaWork {
  PcaWork(const Config& config, const RunPlan& plan);

  int tasks_at_once;
  int gpu_panel_values;

  /// The strips that add to the same `members` of a product take turns on this many parts.
  int lanes(const pca::Side& members) const;
  std::size_t cpu_scratch(const PcaShape& shape) const;
  std::size_t gpu_scratch(const PcaShape& shape) const;
};

}  // namespace vlasta::inline analysis
