#pragma once

#include "codelets/torus/geometry.hpp"
#include "solver/models/polar/geometry.hpp"

namespace vlasta::inline models::polar {

/// The flux surfaces between the walls.
class TorusSurfaces {
 public:
  TorusSurfaces(const TorusConfig& torus, const Axis& radius);

  TorusSurface<double> at(double radius) const;
  /// Where the flux has that value, or else the nearer wall.
  double radius_of(double flux) const;
  /// Of a profile that is as fine as the safety factor.
  double value_at(const std::vector<double>& profile, double radius) const;

 private:
  double inner_radius_;
  double step_;
  std::vector<double> pitch_;
  std::vector<double> pitch_slope_;
  std::vector<double> flux_;
};

/// The magnetic field of a torus, and the functions of phase space that a case takes from it. Each
/// is an array over a plane.
class TorusEquilibrium {
 public:
  explicit TorusEquilibrium(const PolarConfig& config);

  const TorusGrid& grid() const { return torus_; }
  const std::vector<double>& tables() const { return tables_; }
  /// Over those of a cylinder.
  std::vector<double> volumes() const;
  std::vector<double> steady(double v, double mu) const;
  /// On the nodes of v and mu, it adds no particles and exactly the power asked for.
  std::vector<double> heating(double v, double mu) const;

 private:
  /// Of exp(-E / T) at one node, over the nodes of v and mu.
  struct EnergyMoments {
    double density;
    double mean;
    double variance;
  };

  EnergyMoments moments_at(const TorusPoint<double>& at, double temperature) const;

  const PolarConfig& config_;
  PolarGeometry geometry_;
  TorusSurfaces surfaces_;
  TorusGrid torus_;
  std::vector<double> tables_;
  std::vector<TorusPoint<double>> points_;
  std::vector<EnergyMoments> moments_;
  double strongest_field_ = 0;
};

}  // namespace vlasta::inline models::polar
