#include "codelets/interpolation/weight_polynomials.hpp"

#include <array>

#include "codelets/interpolation/stencil.hpp"

namespace vlasta::inline codelets {

WeightPolynomials::WeightPolynomials(Interpolation scheme, double damping) {
  if (taps_of(scheme) > taps) throw std::logic_error("a scheme has too many taps");
  constexpr double fifth_difference[] = {-1, 5, -10, 10, -5, 1};
  // What the B-splines make of the shortest wave.
  const double symbol = std::array{0.0, 1.0 / 3, 2.0 / 15}.at(bands_of(scheme));
  const auto weight_at = [&](int tap, double u) {
    double weights[taps] = {};
    if (scheme == Interpolation::spline3) b_spline_weights<4>(0.5 + u, weights + 1);
    if (scheme == Interpolation::lagrange3) lagrange_weights<4, 1>(0.5 + u, weights + 1);
    if (scheme == Interpolation::spline5) b_spline_weights<6>(0.5 + u, weights);
    if (scheme == Interpolation::lagrange5) lagrange_weights<6, 2>(0.5 + u, weights);
    return weights[tap] + damping * symbol / 30 * (2 * u * u - 0.5) * u * fifth_difference[tap];
  };
  // Each half is a parabola in u², here through u = 1/4, 1/2 and 1.
  const auto fit = [](const auto& half, double* terms) {
    const double low = (half(0.5) - half(0.25)) / (0.25 - 0.0625);
    terms[2] = ((half(1) - half(0.5)) / 0.75 - low) / (1 - 0.0625);
    terms[1] = low - terms[2] * (0.25 + 0.0625);
    terms[0] = half(0.25) - 0.0625 * (terms[1] + 0.0625 * terms[2]);
  };
  for (int tap = 0; tap < taps / 2; ++tap) {
    fit([&](double u) { return (weight_at(tap, u) + weight_at(tap, -u)) / 2; }, even_[tap]);
    fit([&](double u) { return (weight_at(tap, u) - weight_at(tap, -u)) / (2 * u); }, odd_[tap]);
  }
}

}  // namespace vlasta::inline codelets
