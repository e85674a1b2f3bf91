#include "solver/analysis/pca/results.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::pca {
namespace {

/// An error is a difference of two sums of squares, so this share of them is lost in rounding.
constexpr double unresolved_share = 1e-13;

/// NaN, which stands for a time whose record is lost, stays NaN.
double ratio(double part, double whole) { return whole <= 0 ? 0 : part / whole; }

/// An SVD leaves signs open. This makes the first large entry of each component positive.
double sign_of(const Matrix& directions, int component) {
  double largest = 0;
  for (int row = 0; row < directions.rows; ++row)
    largest = std::max(largest, std::abs(directions(row, component)));
  int row = 0;
  while (std::abs(directions(row, component)) < 0.7 * largest) ++row;
  return std::copysign(1, directions(row, component));
}

/// What is left of a time's scatter after each component, relative to f.
void estimate_errors(const StoredTime& time, std::span<double> errors) {
  std::ranges::fill(errors, 0);
  for (int sample = 0; sample < time.coefficients.rows; ++sample) {
    const double* coefficients = &time.coefficients(sample, 0);
    for (std::size_t at = 0; at < errors.size(); ++at)
      errors[at] += coefficients[at] * coefficients[at];
  }
  double left = time.scatter;
  for (double& error : errors) {
    left -= error;
    error = std::sqrt(ratio(std::max({left, unresolved_share * time.scatter, 0.0}), time.squares));
  }
}

}  // namespace

Coordinate time_axis(const Config& config, int times) {
  Coordinate axis{"time", {}};
  for (int time = 0; time < times; ++time)
    axis.nodes.push_back(static_cast<double>(config.pca.step_of(time)) * config.time.dt);
  return axis;
}

ResultLayouts::ResultLayouts(const Config& config, const SpeciesGrid& species, int times) {
  const Coordinate time = time_axis(config, times);
  Coordinate component = counting("component", config.pca.components);
  for (double& number : component.nodes) ++number;
  std::vector<Coordinate> features;
  std::vector<Coordinate> samples{time};
  for (const Coordinate& axis : coordinates_of(phase_axes(config, species)))
    (std::ranges::count(config.pca.features, axis.name) > 0 ? features : samples).push_back(axis);

  const std::string group = species.name + "/";
  const Precision precision = config.pca.precision;
  mean = {group + "mean", "mean of f over all samples", {}, features};
  basis = {group + "basis", "the components", {component}, features, precision};
  coefficients = {
      group + "coefficients", "of f less the mean, in the basis", samples, {component}, precision};
  variance = {group + "explained_variance", "variance of the coefficients", {}, {component}};
  variance_ratio = {
      group + "explained_variance_ratio", "share of the whole variance", {}, {component}};
  spread = {group + "spread", "L2 norm of f less the mean, relative to that of f", {}, {time}};
  error = {group + "error",
           "estimated relative L2 error of f, rebuilt from the components up to this one",
           {time},
           {component}};
  // Chunks would add padding.
  basis.is_contiguous = coefficients.is_contiguous = error.is_contiguous = true;
}

void write_results(ArrayFile& file, const ResultLayouts& layouts, const Matrix& directions,
                   const Matrix& mean, History& history) {
  const auto write = [&](const ArrayLayout& layout, std::span<const double> values) {
    file.declare(layout);
    file.write(layout.path, whole_patch(layout, values));
  };
  const std::size_t components = layouts.variance.fast_axes[0].nodes.size();
  const int samples = ArrayShape(layouts.coefficients).rows().size();
  std::vector<double> signs;
  std::vector<double> basis;
  std::vector<double> variances;
  std::vector<double> ratios;
  for (int component = 0; component < static_cast<int>(components); ++component) {
    signs.push_back(sign_of(directions, component));
    for (int row = 0; row < directions.rows; ++row)
      basis.push_back(signs.back() * directions(row, component));
    variances.push_back(ratio(history.scatters()[component], samples - 1));
    ratios.push_back(ratio(history.scatters()[component], history.scatters().back()));
  }
  write(layouts.mean, {mean.values, mean.end()});
  write(layouts.basis, basis);
  write(layouts.variance, variances);
  write(layouts.variance_ratio, ratios);

  std::vector<double> spreads(history.times());
  std::vector<double> errors(spreads.size() * components);
  file.declare(layouts.coefficients);
  history.replay(signs, [&](const StoredTime& time) {
    const Matrix& values = time.coefficients;
    const Range rows{time.index * values.rows, (time.index + 1) * values.rows};
    file.write(layouts.coefficients.path,
               {rows, {0, values.columns}, values.values, values.stride});
    spreads[time.index] = std::sqrt(ratio(std::max(time.scatter, 0.0), time.squares));
    estimate_errors(time, std::span(errors).subspan(time.index * components, components));
  });
  write(layouts.spread, spreads);
  write(layouts.error, errors);
}

}  // namespace vlasta::pca
