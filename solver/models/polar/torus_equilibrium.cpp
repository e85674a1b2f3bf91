#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/models/polar/torus_equilibrium.hpp"

namespace vlasta::inline models::polar {

TorusSurfaces::TorusSurfaces(const TorusConfig& torus, const Axis& radius)
    : inner_radius_(radius.min), step_(radius.spacing() / torus.refinement) {
  for (const double q : torus.safety_factor) {
    const double r = inner_radius_ + static_cast<double>(pitch_.size()) * step_;
    const double pitch = r / (q * std::sqrt((torus.major_radius - r) * (torus.major_radius + r)));
    flux_.push_back(flux_.empty() ? 0 : flux_.back() + step_ * (pitch_.back() + pitch) / 2);
    pitch_.push_back(pitch);
  }
  for (std::size_t node = 0; node < pitch_.size(); ++node) {
    // Of the parabola through the nearest three.
    const std::size_t middle = std::clamp<std::size_t>(node, 1, pitch_.size() - 2);
    const double* near = &pitch_[middle];
    const double offset = static_cast<double>(node) - static_cast<double>(middle);
    pitch_slope_.push_back(
        ((near[1] - near[-1]) / 2 + offset * (near[1] - 2 * near[0] + near[-1])) / step_);
  }
}

double TorusSurfaces::value_at(const std::vector<double>& profile, double radius) const {
  const double place = (radius - inner_radius_) / step_;
  const int cell = std::clamp(static_cast<int>(place), 0, static_cast<int>(profile.size()) - 2);
  return profile[cell] + (place - cell) * (profile[cell + 1] - profile[cell]);
}

TorusSurface<double> TorusSurfaces::at(double radius) const {
  const double pitch = value_at(pitch_, radius);
  return {radius, pitch, value_at(pitch_slope_, radius), std::hypot(1, pitch),
          value_at(flux_, radius)};
}

double TorusSurfaces::radius_of(double flux) const {
  const auto above = std::partition_point(flux_.begin() + 1, flux_.end() - 1,
                                          [&](double own) { return (own - flux) * pitch_[0] < 0; });
  const double fraction = std::clamp((flux - above[-1]) / (above[0] - above[-1]), 0.0, 1.0);
  return inner_radius_ + (static_cast<double>(above - flux_.begin() - 1) + fraction) * step_;
}

TorusEquilibrium::TorusEquilibrium(const PolarConfig& config)
    : config_(config),
      geometry_(config),
      surfaces_(*config.torus, config.space_axes[0]),
      torus_{geometry_.grid,  geometry_.curvature,   geometry_.layer_spacing(),
             geometry_.v.min, geometry_.v.spacing(), geometry_.v.points},
      tables_(torus_.tabulate([&](double radius) { return surfaces_.at(radius); })) {
  const bool heats = config.torus->heats();
  for (int row = 0; row < torus_.grid.angles; ++row) {
    for (int ring = 0; ring < torus_.grid.radii; ++ring) {
      const auto& at = points_.emplace_back(torus_.with(tables_.data()).point<double>(row, ring));
      strongest_field_ = std::max(strongest_field_, at.field);
      if (heats) moments_.push_back(moments_at(at, config.ion_temperature[ring]));
    }
  }
}

auto TorusEquilibrium::moments_at(const TorusPoint<double>& at, double temperature) const
    -> EnergyMoments {
  const auto over = [&](const Axis& axis, const auto& energy_and_weight) {
    double sums[3] = {};
    for (int node = 0; node < axis.points; ++node) {
      const auto [energy, weight] = energy_and_weight(axis.node(node));
      for (double term = axis.weight(node) * weight * std::exp(-energy / temperature);
           double& sum : sums)
        sum += std::exchange(term, term * energy);
    }
    const double mean = sums[1] / sums[0];
    return EnergyMoments{sums[0], mean, sums[2] / sums[0] - mean * mean};
  };
  const EnergyMoments along =
      over(geometry_.v, [&](double v) { return std::pair(v * v / 2, at.weight(v) / at.h); });
  const EnergyMoments across =
      over(geometry_.mu, [&](double mu) { return std::pair(mu * at.field, 1.0); });
  return {along.density * across.density, along.mean + across.mean,
          along.variance + across.variance};
}

std::vector<double> TorusEquilibrium::volumes() const {
  std::vector<double> values(points_.size());
  std::ranges::transform(points_, values.begin(), &TorusPoint<double>::h);
  return values;
}

std::vector<double> TorusEquilibrium::steady(double v, double mu) const {
  const TorusConfig& torus = *config_.torus;
  std::vector<double> values(points_.size());
  for (std::size_t node = 0; node < values.size(); ++node) {
    const TorusPoint<double>& at = points_[node];
    const double energy = v * v / 2 + mu * at.field;
    double radius = at.r;
    if (torus.is_canonical) {
      const double passing_speed = std::sqrt(2 * std::max(energy - mu * strongest_field_, 0.0));
      const auto ring = static_cast<std::int64_t>(node) % torus_.grid.radii;
      radius = surfaces_.radius_of(torus_.with(tables_.data()).surface<double>(ring).flux -
                                   v * at.b_axial + std::copysign(passing_speed, v));
    }
    const double temperature = surfaces_.value_at(torus.temperature, radius);
    values[node] = surfaces_.value_at(torus.density, radius) * std::exp(-energy / temperature) /
                   (temperature * std::sqrt(2 * std::numbers::pi * temperature));
  }
  return values;
}

std::vector<double> TorusEquilibrium::heating(double v, double mu) const {
  std::vector<double> values(points_.size());
  for (std::size_t node = 0; node < moments_.size(); ++node) {
    const std::size_t ring = node % torus_.grid.radii;
    const double energy = v * v / 2 + mu * points_[node].field;
    const EnergyMoments& of = moments_[node];
    values[node] = config_.torus->heating[ring] * (energy - of.mean) *
                   std::exp(-energy / config_.ion_temperature[ring]) / (of.density * of.variance);
  }
  return values;
}

}  // namespace vlasta::inline models::polar
