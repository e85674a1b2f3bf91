#pragma once

#include <vector>

#include "codelets/polar/advection.hpp"
#include "codelets/polar_field/kernel.hpp"
#include "solver/config/polar.hpp"
#include "solver/models/run_plan.hpp"

namespace vlasta {

/// A polar case in the terms of its codelets. A ring is the part of f at one mu.
struct PolarGeometry {
  explicit PolarGeometry(const Config& config);

  PolarGrid grid;
  int layers = 1;
  double length = 1;
  bool is_kinetic = false;
  bool takes_differences = false;
  /// Where the model lacks one, it is a lone node at 0 that weighs 1.
  Axis v;
  Axis mu;
  /// The species as one ring of it is swept.
  SpeciesConfig ring_species;

  int rings() const { return mu.points; }
  double layer_spacing() const { return length / layers; }
};

/// How the tiles of a plan cut the planes: into slabs of layers, and these into blocks of rows.
struct PolarCuts {
  PolarCuts(const PolarGeometry& geometry, const RunPlan& plan);

  std::vector<Range> slabs;
  int line_blocks = 1;
  int wave_blocks = 1;
  int thickest = 1;
  int difference_runs = 1;  ///< The tasks of a column of tiles, for finite differences.
  bool fuses = true;
  int workers = 1;

  int count() const { return static_cast<int>(slabs.size()); }
  /// For advecting so many planes of `calls` slabs, in so many blocks of lines.
  PolarBatch batch(int planes, int blocks, int calls) const;
};

/// The equilibrium over r, at one v and mu. Zero for guiding centres.
std::vector<double> equilibrium(const Config& config, const PolarGeometry& geometry, int plane,
                                int ring);
/// Its sum over the nodes of v.
std::vector<double> equilibrium_sum(const Config& config, const PolarGeometry& geometry, int ring);

PolarProblem field_problem(const Config& config, const PolarGeometry& geometry);

}  // namespace vlasta
