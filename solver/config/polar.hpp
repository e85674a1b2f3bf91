#pragma once

#include <vector>

#include "solver/config/config.hpp"
#include "solver/config/seeded_waves.hpp"

namespace vlasta {

enum class PolarScheme { semi_lagrangian, finite_difference };

/// What the guiding-centre, drift-kinetic and gyrokinetic models add to a Config. Their space axes
/// are r, theta and, but for the first, z. Their one species has no velocity axis, v, or v and mu.
struct PolarConfig {
  /// The density of guiding centres, or the ions' relative departure from equilibrium.
  Expression initial;
  std::vector<SeededWave> seeded;
  std::vector<double> density;  ///< At each radius, and midway between them.
  std::vector<double> ion_temperature;
  std::vector<double> electron_temperature;
  bool modes_are_listed = false;  ///< Rather than "auto".
  bool mu_is_maxwellian = false;
  bool inner_wall_floats = false;
  bool zonal_response = false;
  PolarScheme advection = PolarScheme::semi_lagrangian;
};

}  // namespace vlasta
