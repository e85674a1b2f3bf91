#pragma once

#include "solver/base/axis.hpp"

// The gyroaverage of a Maxwellian, for a wave with b = k⊥².
namespace vlasta::inline models::flux_tube {

/// The integrals over μ of J0² exp(−μ), times 1 and times μ − 1.
struct RingMoments {
  double gamma0 = 0;
  double heat = 0;
};

RingMoments ring_moments(double b);
/// 1 − Γ0, to rounding however small it is.
double polarisation(double b);

/// The integral of J0 exp(−μ), by the nodes of `mu`.
double mean_j0(const Axis& mu, double b);
/// About the relative error, up to 1, that those nodes leave in the wave's frequency and rate.
double mu_error(const Axis& mu, double b, double eta);
inline constexpr double most_mu_error = 0.01;

}  // namespace vlasta::inline models::flux_tube
