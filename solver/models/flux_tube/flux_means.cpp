#include <cmath>
#include <numeric>

#include "solver/models/flux_tube/flux_means.hpp"

#include "runtime/range.hpp"

namespace vlasta::inline models::flux_tube {

void FluxMeans::add(std::int64_t step, double duration, std::span<const double> values) {
  double& doublings = stored_[0];
  while ((step - 1) >> static_cast<int>(doublings) >= intervals) {
    ++doublings;
    for (int series = -1; series < series_; ++series) {
      for (int at = 0; at < intervals; ++at)
        stored_[place_of(series, at)] = 2 * at < intervals ? sum(series, 2 * at, 2 * at + 2) : 0;
    }
  }
  const auto interval = static_cast<int>((step - 1) >> static_cast<int>(doublings));
  stored_[place_of(-1, interval)] += duration;
  for (int series = 0; series < series_; ++series)
    stored_[place_of(series, interval)] += duration * values[series];
}

double FluxMeans::sum(int series, int first, int end) const {
  const double* start = &stored_[place_of(series, 0)];
  return std::accumulate(start + first, start + end, 0.0);
}

FluxMeans::Window FluxMeans::window(std::optional<double> asked) const {
  Window window;
  while (window.end < intervals && sum(-1, window.end, window.end + 1) > 0) ++window.end;
  window.to = sum(-1, 0, window.end);

  // The marginal standard error rule. It needs the last third to judge by.
  const int latest = 2 * window.end / 3;
  double values = 0;
  double squares = 0;
  double least = INFINITY;
  for (int first = window.end - 1; first >= 0; --first) {
    const double value = sum(0, first, first + 1) / sum(-1, first, first + 1);
    values += value;
    squares += value * value;
    const double count = window.end - first;
    const double variance = (squares - values * values / count) / (count * count);
    if (first > latest || variance > least) continue;
    least = variance;
    window.first = first;
  }
  const bool has_settled = window.first < latest;
  if (asked) {
    window.first = 0;
    while (window.first + 1 < window.end && sum(-1, 0, window.first) < *asked * (1 - 1e-9))
      ++window.first;
  }
  window.from = sum(-1, 0, window.first);
  const int middle = (window.first + window.end) / 2;
  const double early = mean(0, {window.first, middle}).value;
  const double late = mean(0, {middle, window.end}).value;
  window.is_steady = has_settled && std::abs(late - early) <= std::abs(late + early) / 4;
  return window;
}

FluxMeans::Mean FluxMeans::mean(int series, const Window& window) const {
  const int count = window.end - window.first;
  if (count == 0) return {};
  const auto over = [&](Range part) {
    return sum(series, window.first + part.begin, window.first + part.end) /
           sum(-1, window.first + part.begin, window.first + part.end);
  };
  Mean mean{over({0, count})};
  if (count == 1) return {mean.value, std::abs(mean.value)};
  const int parts = std::min(count, 8);
  for (int part = 0; part < parts; ++part)
    mean.error += std::pow(over(even_part(count, parts, part)) - mean.value, 2);
  mean.error = std::sqrt(mean.error / (parts * (parts - 1)));
  return mean;
}

}  // namespace vlasta::inline models::flux_tube
