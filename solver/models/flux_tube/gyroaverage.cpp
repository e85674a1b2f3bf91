#include "solver/models/flux_tube/gyroaverage.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vlasta::inline models::flux_tube {
namespace {

/// Calls `add(μ, J0, weight)` for each node, with the Maxwellian in the weight.
template <class Add>
void integrate_rings(const Axis& mu, double b, const Add& add) {
  for (int node = 0; node < mu.points; ++node) {
    const double at = mu.node(node);
    add(at, j0(std::sqrt(2 * at * b)), mu.weight(node) * std::exp(-at));
  }
}

}  // namespace

RingMoments ring_moments(double b) {
  if (b < 100) {
    const double i0 = std::cyl_bessel_i(0.0, b);
    return {i0 * std::exp(-b), b * (std::cyl_bessel_i(1.0, b) - i0) * std::exp(-b)};
  }
  // I0 would overflow, so this is the asymptotic series of Γ0, and b times its derivative.
  RingMoments sums;
  double term = 1 / std::sqrt(2 * std::numbers::pi * b);
  for (int order = 0; order <= 12; ++order) {
    sums.gamma0 += term;
    sums.heat -= (order + 0.5) * term;
    term *= std::pow(2 * order + 1, 2) / (8 * (order + 1) * b);
  }
  return sums;
}

double polarisation(double b) {
  if (b > 0.1) return 1 - ring_moments(b).gamma0;
  double sum = 0;
  double term = b;
  for (int order = 1; order <= 12; ++order) {
    sum += term;
    term *= -b * (2 * order + 1) / std::pow(order + 1, 2);
  }
  return sum;
}

double mean_j0(const Axis& mu, double b) {
  double sum = 0;
  integrate_rings(mu, b, [&](double /*at*/, double ring, double weight) { sum += weight * ring; });
  return sum;
}

double mu_error(const Axis& mu, double b, double eta) {
  RingMoments sums;
  integrate_rings(mu, b, [&](double at, double ring, double weight) {
    sums.gamma0 += weight * ring * ring;
    sums.heat += weight * ring * ring * (at - 1);
  });
  // The second enters the dispersion relation times η, but a large η raises the frequency too.
  const RingMoments exact = ring_moments(b);
  const double error = std::abs(sums.gamma0 - exact.gamma0) +
                       std::min(std::abs(eta), 4.0) * std::abs(sums.heat - exact.heat);
  return std::min(error / exact.gamma0, 1.0);
}

}  // namespace vlasta::inline models::flux_tube
