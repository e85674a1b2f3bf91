#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "codelets/common/for_each.hpp"
#include "codelets/torus/feet.hpp"

namespace vlasta {
namespace {

/// r, theta, z and v.
using GuidingCentre = std::array<double, 4>;

/// Follows one guiding centre by the feet of the nodes around it, in the order of a step.
class Orbit {
 public:
  explicit Orbit(double mu)
      : values_(TorusMotion(torus_.grid, 1).size()), motion_(torus_.grid, 1, values_.data()) {
    const auto pitch = [](double r) {
      return r /
             ((0.86 - 0.16 * r / 180 + 2.52 * std::pow(r / 180, 2)) * std::sqrt(500 * 500 - r * r));
    };
    tables_ = torus_.tabulate([&](double r) {
      return TorusSurface<double>{r, pitch(r), (pitch(r + 1e-3) - pitch(r - 1e-3)) / 2e-3,
                                  std::hypot(1, pitch(r)), 0};
    });
    torus_.tables = tables_.data();
    Cpu device;
    for_each(device, torus_.grid.angles, torus_.grid.radii,
             MakeMotion{torus_, mu, {0, 1}, nullptr, motion_});
  }

  GuidingCentre after(double time, int steps, double v) {
    at_ = {90, 0, 0, v};
    // A foot of negative time lies ahead.
    const double dt = -time / steps;
    const auto kick = [&] {
      at_[3] += among_nodes([&](int ring, int row) {
        return KickFeet<double>(torus_, motion_, 0, node(ring, row), dt / 2)(0);
      });
    };
    const auto drift = [&] {
      at_[2] += among_nodes([&](int ring, int row) {
        return DriftFeet<double>(torus_, motion_, 0, node(ring, row), dt / 2)(0);
      });
    };
    const PlaneFlow flow{torus_.grid, motion_.of(radial_motion, 0), motion_.part_step()};
    const auto across = [&](double PairOf<double>::*part) {
      return among_nodes([&](int ring, int row) {
        return PlaneFeetOfRing<double>(torus_, ring, at_[3], dt)(flow, row).*part;
      });
    };
    for (int step = 0; step < steps; ++step) {
      kick();
      drift();
      at_ = {at_[0] + across(&PairOf<double>::radial),
             at_[1] + across(&PairOf<double>::poloidal) * torus_.grid.angle_step(), at_[2], at_[3]};
      drift();
      kick();
      least_radius = std::min(least_radius, at_[0]);
      most_radius = std::max(most_radius, at_[0]);
    }
    return at_;
  }

  double least_radius = 90;
  double most_radius = 90;

 private:
  int node(int ring, int row) const { return row * torus_.grid.radii + ring; }

  /// By cubics both ways.
  template <class AtNode>
  double among_nodes(const AtNode& at_node) {
    torus_.lowest_v = at_[3];
    const std::array places{at_[0] - torus_.grid.inner_radius, at_[1] / torus_.grid.angle_step()};
    const std::array cells{static_cast<int>(std::floor(places[0])),
                           static_cast<int>(std::floor(places[1]))};
    double sum = 0;
    for (int index = 0; index < 16; ++index) {
      const std::array taps{index / 4 - 1, index % 4 - 1};
      double weight = 1;
      for (const int axis : {0, 1}) {
        for (int other = -1; other < 3; ++other)
          weight *=
              other == taps[axis] ? 1 : (places[axis] - cells[axis] - other) / (taps[axis] - other);
      }
      sum += weight * at_node(cells[0] + taps[0], wrap(cells[1] + taps[1], torus_.grid.angles));
    }
    return sum;
  }

  /// Cells of r, z and v are 1 wide.
  TorusGrid torus_{{41, 256, 70, 1}, 1 / 500.0, 1, 0, 1, 1};
  std::vector<double> tables_;
  std::vector<double> values_;
  TorusMotion motion_;
  GuidingCentre at_{};
};

/// From an integrator of high order.
struct KnownOrbit {
  double v;
  double mu;
  double period;
  std::array<double, 2> radii;
  double turns;
  double gain_in_z;
  GuidingCentre at_2000;
};

const std::array known_orbits{
    KnownOrbit{
        1.5, 0.5, 2987.296, {85.1628, 90}, 1, 4311.985, {86.38049, 4.21006, 2967.968, 1.41593}},
    KnownOrbit{-1.5,
               0.5,
               3124.705,
               {90, 95.0630},
               -1,
               -4563.221,
               {94.24507, -3.94658, -3000.656, -1.39445}},
    KnownOrbit{
        0.5, 1, 12291.991, {81.1774, 90}, 0, 181.859, {87.66696, 1.17086, 729.541, 0.26723}}};

TEST(TorusOrbits, ConvergeAtSecondOrder) {
  for (const KnownOrbit& known : known_orbits) {
    Orbit orbit(known.mu);
    const auto error = [&](int steps) {
      const GuidingCentre end = orbit.after(2000, steps, known.v);
      constexpr std::array scales{10.0, 1.0, 1000.0, 1.0};
      double sum = 0;
      for (int axis = 0; axis < 4; ++axis)
        sum += std::abs(end[axis] - known.at_2000[axis]) / scales[axis];
      return sum;
    };
    EXPECT_NEAR(error(8) / error(16), 4, 0.5) << known.v;
    EXPECT_NEAR(error(16) / error(32), 4, 0.5) << known.v;
    EXPECT_LT(error(1000), 2e-5) << known.v;
  }
}

TEST(TorusOrbits, CloseAfterTheirPeriod) {
  for (const KnownOrbit& known : known_orbits) {
    Orbit orbit(known.mu);
    const GuidingCentre end = orbit.after(known.period, 3000, known.v);
    EXPECT_NEAR(end[0], 90, 1e-4);
    EXPECT_NEAR(end[1], 2 * std::numbers::pi * known.turns, 1e-5);
    EXPECT_NEAR(end[2], known.gain_in_z, 0.01);
    EXPECT_NEAR(end[3], known.v, 1e-5);
    EXPECT_NEAR(orbit.least_radius, known.radii[0], 2e-4);
    EXPECT_NEAR(orbit.most_radius, known.radii[1], 2e-4);
  }
}

}  // namespace
}  // namespace vlasta
