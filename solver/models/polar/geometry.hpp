#pragma once

#include <vector>

#include "codelets/polar_field/kernel.hpp"
#include "solver/array/run_plan.hpp"
#include "solver/models/polar/config.hpp"
#include "solver/operators/polar_advection.hpp"

namespace vlasta::inline models::polar {

/// A polar case in the terms of its codelets. A level is the part of f at one mu.
struct PolarGeometry {
  explicit PolarGeometry(const PolarConfig& config);
  /// With only the levels of one of so many groups of ranks.
  PolarGeometry(const PolarConfig& config, int group, int groups);

  PolarGrid grid;
  int layers = 1;
  double length = 1;
  double curvature = 0;  ///< One over the major radius of a torus.
  bool is_kinetic = false;
  bool takes_differences = false;
  /// Where the model lacks one, it is a lone node at 0 that weighs 1.
  Axis v;
  Axis mu;
  int first_level = 0;  ///< Among those of the whole case.

  double layer_spacing() const { return length / layers; }
  /// How many arrays the moments hold, and the profiles of a layer.
  int sum_kinds() const;
  int profile_kinds() const;
};

/// How the tiles of a plan cut the planes: into z blocks of layers, and these into blocks of rows.
struct PolarCuts {
  PolarCuts(const PolarGeometry& geometry, const RunPlan& plan);

  Partition z_blocks;  ///< Of the points of space.
  int line_blocks = 1;
  int wave_blocks = 1;
  int thickest = 1;
  int difference_runs = 1;  ///< The tasks of a column of tiles, for finite differences.
  bool fuses = true;
  int workers = 1;

  int layers_in(int block) const {
    return z_blocks.block(block).size() / (z_blocks.widest() / thickest);
  }
  int count() const { return z_blocks.blocks(); }
  /// For advecting so many planes of `calls` z blocks, in so many blocks of lines.
  PolarBatch batch(int planes, int blocks, int calls) const;
};

/// The equilibrium of a cylinder over r, at one v and mu. Zero for guiding centres.
std::vector<double> equilibrium(const PolarConfig& config, const PolarGeometry& geometry, int plane,
                                int level);
/// Its sum over the nodes of v.
std::vector<double> equilibrium_sum(const PolarConfig& config, const PolarGeometry& geometry,
                                    int level);

std::vector<PolarProblem::MuLevel> mu_levels(const PolarConfig& config,
                                             const PolarGeometry& geometry);
PolarProblem field_problem(const PolarConfig& config, const PolarGeometry& geometry);

}  // namespace vlasta::inline models::polar
