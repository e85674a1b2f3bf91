#include "solver/models/flux_tube/rate_integral.hpp"

#include <cmath>

namespace vlasta::inline models::flux_tube {

void RateIntegral::add(double time, double rate) {
  if (has_full_order()) {
    settled_ += integral_over(1);
    const double shift = times_[1];
    for (int at = 0; at + 1 < window; ++at) {
      times_[at] = times_[at + 1] - shift;
      rates_[at] = rates_[at + 1];
    }
    --samples_;
  }
  const int next = samples();
  times_[next] = next == 0 ? 0 : times_[next - 1] + time;
  rates_[next] = rate;
  ++samples_;
}

double RateIntegral::integral_over(int last) const {
  if (last < 1) return 0;
  const auto interpolate = [&](double time) {
    double sum = 0;
    for (int node = 0; node < samples(); ++node) {
      double term = rates_[node];
      for (int other = 0; other < samples(); ++other) {
        if (other != node) term *= (time - times_[other]) / (times_[node] - times_[other]);
      }
      sum += term;
    }
    return sum;
  };
  // Three Gauss-Legendre nodes are exact for it.
  const double half = times_[last] / 2;
  const double apart = half * std::sqrt(0.6);
  return half / 9 *
         (5 * interpolate(half - apart) + 8 * interpolate(half) + 5 * interpolate(half + apart));
}

}  // namespace vlasta::inline models::flux_tube
