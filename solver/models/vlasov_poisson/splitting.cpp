#include "solver/models/vlasov_poisson/splitting.hpp"

#include <numeric>

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// `count` weights that read alike both ways and add up to 1, from those before the middle.
std::vector<double> mirrored(std::vector<double> weights, std::size_t count) {
  const std::vector<double> outer = weights;
  const std::size_t middle = count - 2 * outer.size();
  const double rest = 1 - 2 * std::accumulate(outer.begin(), outer.end(), 0.0);
  weights.insert(weights.end(), middle, rest / static_cast<double>(middle));
  weights.insert(weights.end(), outer.rbegin(), outer.rend());
  return weights;
}

Composition compose(std::size_t stages, const std::vector<double>& outer_kicks,
                    const std::vector<double>& outer_drifts) {
  const std::vector<double> kicks = mirrored(outer_kicks, stages + 1);
  const std::vector<double> drifts = mirrored(outer_drifts, stages);
  Composition composition{kicks[0], drifts[0], {}};
  double time = 0;
  for (std::size_t stage = 1; stage < stages; ++stage)
    composition.inner.push_back({time += drifts[stage - 1], kicks[stage], drifts[stage]});
  return composition;
}

}  // namespace

/// The high orders are Blanes and Moan's Runge-Kutta-Nyström methods of 6 and 11 stages. They apply
/// because a kick changes neither the density nor the field.
Composition composition_of(Splitting splitting) {
  if (splitting == Splitting::order4) {
    return compose(6, {0.0829844064174052, 0.396309801498368, -0.0390563049223486},
                   {0.245298957184271, 0.604872665711080});
  }
  if (splitting == Splitting::order6) {
    return compose(11,
                   {0.0414649985182624, 0.198128671918067, -0.0400061921041533, 0.0752539843015807,
                    -0.0115113874206879},
                   {0.123229775946271, 0.290553797799558, -0.127049212625417, -0.246331761062075,
                    0.357208872795928});
  }
  return {};
}

}  // namespace vlasta::inline models::vlasov_poisson
