#include "solver/analysis/tune/samples.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::inline analysis {
namespace {

/// Medians throughout, as another process can slow any one trial without bound.
double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

double Candidate::typical() const { return median(seconds_per_step); }

double Candidate::recent() const {
  const auto count = std::min<std::ptrdiff_t>(3, std::ssize(seconds_per_step));
  return median({seconds_per_step.end() - count, seconds_per_step.end()});
}

double noise_of(const Candidates& candidates) {
  // For normal noise, the median distance between two draws is this many standard deviations.
  constexpr double median_distance = 0.954;
  constexpr double cautious_guess = 0.1;
  std::vector<double> distances(2, cautious_guess);
  for (const Candidate& candidate : candidates) {
    const std::vector<double>& times = candidate.seconds_per_step;
    for (std::size_t index = 1; index < times.size(); ++index) {
      distances.push_back(std::abs(std::log(times[index] / times[index - 1])));
    }
  }
  return median(distances) / median_distance;
}

Gain gain_over(const Candidate& candidate, const Candidate& rival, int rounds, double noise) {
  std::vector<double> gains;
  for (int back = 0; back < rounds; ++back) {
    gains.push_back(std::log(rival.seconds_per_step.rbegin()[back] /
                             candidate.seconds_per_step.rbegin()[back]));
  }
  // A median scatters a quarter more than a mean.
  return {median(gains), 1.25 * noise * std::sqrt(2.0 / rounds)};
}

}  // namespace vlasta::inline analysis
