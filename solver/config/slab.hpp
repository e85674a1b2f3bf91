#pragma once

namespace vlasta {

/// What is particular to the gyrokinetic slab. Its one species has the axes v and mu, and g / F as
/// its initial state.
struct SlabConfig {
  double eta = 0;
  double tau = 1;
  double hyperviscosity = 0;
  bool nonlinear = true;
  bool zonal_response = true;  ///< Electrons do not shield the mean of φ over y and z.
};

}  // namespace vlasta
