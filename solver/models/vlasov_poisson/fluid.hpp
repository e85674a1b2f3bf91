#pragma once

#include <span>
#include <vector>

#include "solver/models/distribution.hpp"
#include "solver/models/state_files.hpp"

namespace vlasta {

/// Arrays over space.
struct Fluid {
  std::vector<double> density;
  std::vector<double> temperature;
  std::vector<std::vector<double>> flows;

  std::vector<WholeArray> arrays(const std::string& species,
                                 std::span<const Axis> space_axes) const;
};

/// Of f after a kick of `dt`. Collective, and complete on rank 0.
Fluid fluid_of(Runtime& runtime, Distribution& f, std::span<const Axis> space_axes,
               const Force& force, double dt);

}  // namespace vlasta
