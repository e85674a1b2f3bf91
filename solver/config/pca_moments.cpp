#include "solver/config/pca_moments.hpp"

#include <cmath>
#include <numeric>

#include "solver/base/input_error.hpp"

namespace vlasta::inline config {
namespace {

/// Beyond this, too few of the digits of f would be left beside a moment.
constexpr double most_weighting = 1e6;

}  // namespace

std::vector<double> moment_weights(const PcaConfig& pca, std::span<const Axis> velocity_axes) {
  const std::vector<double> shares = volumes_of(velocity_axes);
  const double mean_share = std::reduce(shares.begin(), shares.end()) / std::ssize(shares);
  std::vector<double> weights(shares.size() * pca.moments.size());
  std::vector<double> values(shares.size());
  for (std::size_t index = 0; const Expression& moment : pca.moments) {
    moment.sample(velocity_axes, 0, values);
    double squares = 0;
    for (std::size_t velocity = 0; velocity < shares.size(); ++velocity) {
      const double weight =
          pca.moment_weight * values[velocity] * shares[velocity] / std::sqrt(mean_share);
      weights[velocity * pca.moments.size() + index] = weight;
      squares += weight * weight;
    }
    if (!(std::sqrt(squares) <= most_weighting)) {
      throw InputError(moment.origin +
                       ": this moment outweighs f more than a million times; scale it down, or "
                       "lower pca.moment_weight");
    }
    ++index;
  }
  return weights;
}

}  // namespace vlasta::inline config
