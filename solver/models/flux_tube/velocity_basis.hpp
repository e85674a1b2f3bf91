#pragma once

#include "solver/base/axis.hpp"

namespace vlasta::inline models::flux_tube {

/// A square matrix over the nodes of an axis, row by row, that acts on values of h / F.
struct NodeMatrix {
  int size = 0;
  std::vector<double> entries = std::vector<double>(1UL * size * size);
  double norm = 0;  ///< A bound on its eigenvalues.

  double& operator()(int row, int column) { return entries[row * size + column]; }
  double operator()(int row, int column) const { return entries[row * size + column]; }
  std::vector<double> times(std::span<const double> values) const;
};

/// The Gauss nodes of so many Hermite functions: their values there stand for as many moments. Over
/// ten functions are narrowed, so that further ones refine the grid rather than widen it.
Axis hermite_axis(int points);
/// Each node's share of the Maxwellian.
std::vector<double> maxwellian_shares(const Axis& v);

/// Operators on the nodes of a `hermite_axis`.
struct HermiteOperators {
  /// ∂v of h / √F. It keeps the free energy, and is exact for the Maxwellian.
  NodeMatrix derivative;
  NodeMatrix diffusion;  ///< ∂v (∂v h + v h)
  /// Absorbs what streaming of unit k∥ carries to the highest moments, at a rate that goes as a
  /// `power` of their order. It keeps the particles, the momentum and the energy.
  NodeMatrix absorber;

  HermiteOperators(const Axis& v, int power);
};

/// Gauss nodes in μ for the Maxwellian in the weakest `field` of the line, which is where the waves
/// grow. Few stand for as many Laguerre moments; many stay where the particles are, and so resolve
/// J0 and the drift's resonance sooner.
Axis laguerre_axis(int points, double field);
/// Each node's share of the Maxwellian, in a field of that strength.
std::vector<double> maxwellian_shares(const Axis& mu, double field);
/// 2 ∂μ (μ ∂μh / B + μ h), in a weak form that keeps the particles and never gains free energy.
NodeMatrix mu_diffusion(const Axis& mu, double field);

}  // namespace vlasta::inline models::flux_tube
