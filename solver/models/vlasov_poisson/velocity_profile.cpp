#include "solver/models/vlasov_poisson/velocity_profile.hpp"

#include <functional>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solver/base/input_error.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// An axis with each cell cut into `parts`: so many copies of the grid, each shifted a little.
class RefinedAxis {
 public:
  RefinedAxis(const Axis& axis, int parts) : parts_(parts) {
    const auto cell = [&](int node) {
      node = std::clamp(node, 0, axis.points - 1);
      return (node + 1 < axis.points ? axis.node(node + 1) : axis.max) - axis.node(node);
    };
    for (int node = 0; node < axis.points; ++node) {
      for (int part = 0; part < parts; ++part) {
        const double share = 1.0 * part / parts;
        nodes.push_back(axis.node(node) + share * cell(node));
        weights_.push_back((cell(node) + std::lerp(cell(node - 1), cell(node + 1), share)) / 2);
      }
    }
  }

  /// Half the range of the copies' integrals.
  double spread(std::span<const double> f) const {
    std::vector<double> sums(parts_);
    for (std::size_t node = 0; node < f.size(); ++node)
      sums[node % parts_] += weights_[node] * f[node];
    const auto [least, most] = std::ranges::minmax(sums);
    return (most - least) / 2;
  }

  /// The most of that which jumps can explain, those to the zeros outside included.
  double spread_of_jumps(std::span<const double> f) const {
    const auto at = [&](std::ptrdiff_t node) {
      return node < 0 || node >= std::ssize(f) ? 0 : f[node];
    };
    const auto rise = [&](std::ptrdiff_t node) { return std::abs(at(node) - at(node - 1)); };
    double spread = 0;
    for (std::ptrdiff_t node = 0; node <= std::ssize(f); ++node) {
      if (rise(node) > 4 * std::max(rise(node - 1), rise(node + 1)))
        spread += rise(node) * weights_[std::min(node, std::ssize(f) - 1)] / 2;
    }
    return spread;
  }

  /// What stands out of `f` in peaks under three cells wide.
  std::vector<double> narrow_peaks(std::span<const double> f) const {
    const std::size_t width = std::min<std::size_t>(3UL * parts_, f.size());
    std::vector<double> peaks(f.begin(), f.end());
    for (std::size_t first = 0; first + width <= f.size(); ++first) {
      const double floor = std::ranges::min(f.subspan(first, width));
      for (std::size_t node = first; node < first + width; ++node)
        peaks[node] = std::min(peaks[node], f[node] - floor);
    }
    return peaks;
  }

  std::vector<double> nodes;

 private:
  std::size_t parts_;
  std::vector<double> weights_;
};

}  // namespace

VelocityProfile::VelocityProfile(const Expression& expression, std::span<const Axis> velocity_axes,
                                 std::vector<Axis> position)
    : expression_(expression), dimensions_(velocity_axes.size()), axes_(std::move(position)) {
  axes_.insert(axes_.begin(), velocity_axes.begin(), velocity_axes.end());
  values_ = sampled(expression, axes_);
}

double VelocityProfile::density() const {
  return std::inner_product(values_.begin(), values_.end(),
                            volumes_of(std::span(axes_).first(dimensions_)).begin(), 0.0);
}

double VelocityProfile::mass() const {
  return std::inner_product(
      values_.begin(), values_.end(), volumes_of(std::span(axes_).first(dimensions_)).begin(), 0.0,
      std::plus(), [](double f, double volume) { return std::abs(f) * volume; });
}

std::vector<double> VelocityProfile::sum_over_others(std::span<const double> values,
                                                     std::size_t axis, std::size_t nodes) const {
  const std::vector<double> inner = volumes_of(std::span(axes_).first(axis));
  const std::vector<double> outer =
      volumes_of(std::span(axes_).first(dimensions_).subspan(axis + 1));
  std::vector<double> sums(nodes);
  const double* f = values.data();
  for (const double volume : outer) {
    for (double& sum : sums) {
      for (const double share : inner) sum += volume * share * std::abs(*f++);
    }
  }
  return sums;
}

std::vector<double> VelocityProfile::marginal(std::size_t axis) const {
  return sum_over_others(values_, axis, axes_[axis].points);
}

std::vector<double> VelocityProfile::marginal_at(std::size_t axis,
                                                 std::vector<double> nodes) const {
  std::vector<Axis> axes = axes_;
  axes[axis].points = static_cast<int>(nodes.size());
  axes[axis].nodes = std::move(nodes);
  try {
    return sum_over_others(sampled(expression_, axes), axis, axes[axis].points);
  } catch (const InputError&) {
    return {};
  }
}

double VelocityProfile::mass_beyond(std::size_t index) const {
  const Axis& axis = axes_[index];
  double beyond = 0;
  for (const double turn : {-axis.length(), axis.length()}) {
    std::vector<double> nodes = coordinate_arrays({&axis, 1});
    for (double& node : nodes) node += turn;
    const std::vector<double> outside = marginal_at(index, nodes);
    const auto repeats = [](double there, double here) {
      return std::abs(there - here) <= 1e-6 * (there + here) + 1e-12;
    };
    if (axis.boundary == Boundary::periodic &&
        std::ranges::equal(outside, marginal(index), repeats))
      continue;
    for (int node = 0; node < std::ssize(outside); ++node)
      beyond += axis.weight(node) * outside[node];
  }
  return beyond;
}

double VelocityProfile::mass_unresolved(std::size_t axis) const {
  constexpr std::int64_t samples = 1 << 16;
  // Such a grid holds whatever a few more samples could find.
  if (axes_[axis].points > samples || std::ssize(values_) > 256 * samples) return 0;
  const RefinedAxis refined(axes_[axis], static_cast<int>(std::clamp<std::int64_t>(
                                             samples / std::ssize(values_), 3, 64)));
  const std::vector<double> f = marginal_at(axis, refined.nodes);
  if (f.empty()) return 0;
  const double of_jumps = std::min(refined.spread_of_jumps(f), mass() / 4);
  const double spread = refined.spread(f) - of_jumps;
  if (spread < 1e-4 * mass()) return 0;
  return std::clamp(refined.spread(refined.narrow_peaks(f)) - of_jumps, 0.0, spread);
}

}  // namespace vlasta::inline models::vlasov_poisson
