#include <numbers>
#include <numeric>

#include "solver/models/flux_tube/flux_means.hpp"
#include "solver/models/flux_tube/geometry.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta::flux_tube {
namespace {

template <class Function>
std::vector<double> at_nodes(const Axis& axis, const Function& function) {
  std::vector<double> values(axis.points);
  std::ranges::transform(axis.nodes, values.begin(), function);
  return values;
}

double mean_of(const std::vector<double>& shares, const std::vector<double>& values) {
  return std::inner_product(shares.begin(), shares.end(), values.begin(), 0.0);
}

TEST(Hermite, EightNodesAreEightMoments) {
  const Axis v = hermite_axis(8);
  const HermiteOperators operators(v, 4);
  EXPECT_NEAR(
      mean_of(maxwellian_shares(v), at_nodes(v, [](double it) { return std::pow(it, 14); })),
      135135, 1e-6);
  const auto cubic = [](double it) { return it * it * it - 3 * it; };
  EXPECT_TRUE(agree(operators.diffusion.times(at_nodes(v, cubic)),
                    at_nodes(v, [&](double it) { return -3 * cubic(it); }), 0, 1e-11));
  EXPECT_TRUE(agree(operators.derivative.times(at_nodes(v, cubic)),
                    at_nodes(v, [&](double it) { return 3 * it * it - 3 - it / 2 * cubic(it); }), 0,
                    1e-11));
}

TEST(Hermite, AnyNumberOfNodesHoldsTheMaxwellianAndItsLowMoments) {
  for (const int points : {4, 5, 10, 11, 24, 48, 256}) {
    SCOPED_TRACE(points);
    const Axis v = hermite_axis(points);
    const HermiteOperators operators(v, std::min(points / 2, 20));
    const std::vector<double> ones(points, 1);
    const std::vector<double> zeros(points);
    const std::vector<double> squares = at_nodes(v, [](double it) { return it * it; });
    EXPECT_NEAR(mean_of(maxwellian_shares(v), squares), 1, 2e-5);
    EXPECT_TRUE(agree(operators.derivative.times(ones),
                      at_nodes(v, [](double it) { return -it / 2; }), 0, 1e-10));
    for (const std::vector<double>& kept : {ones, v.nodes, squares})
      EXPECT_TRUE(agree(operators.absorber.times(kept), zeros, 1, 1e-9));
  }
}

TEST(Laguerre, ManyNodesGiveTheGyroaverageAndTheDiffusionOfEnergy) {
  const Axis mu = laguerre_axis(24, 0.8);
  for (const double field : {0.8, 1.3}) {
    const std::vector<double> shares = maxwellian_shares(mu, field);
    for (const double b : {0.1, 3.0, 12.0}) {
      const auto squared = [&](double it) {
        return std::pow(j0(std::sqrt(2 * it * field * b)), 2);
      };
      EXPECT_NEAR(mean_of(shares, at_nodes(mu, squared)), std::cyl_bessel_i(0, b) * std::exp(-b),
                  1e-5);
    }
    const std::vector<double> rates =
        mu_diffusion(mu, field).times(at_nodes(mu, [&](double it) { return it * field; }));
    for (int node = 0; mu.node(node) < 3; ++node)
      EXPECT_NEAR(rates[node], 2 - 2 * mu.node(node) * field, 1e-3);
  }
}

TEST(Miller, ANarrowCircleIsSAlpha) {
  const Surface surface{.q = 1.4, .shear = 0.8, .minor_radius = 1e-4};
  const Geometry shaped = miller(surface).value_or(Geometry{});
  EXPECT_NEAR(shaped.shear, 0.8, 1e-6);
  for (const double theta : {-8.0, -std::numbers::pi, -1.0, 0.0, 2.2, 9.0}) {
    const auto values = [&](const Geometry& geometry) {
      const LinePoint it = geometry.at(theta);
      return std::vector{it.field, it.along, it.k_squared(0.3, 0.2), it.gradient(0.3, 0.2),
                         it.curvature(0.3, 0.2)};
    };
    EXPECT_TRUE(agree(values(shaped), values(s_alpha(surface)), 0, 1e-3)) << theta;
  }
}

TEST(FluxMeans, LeaveOutTheOvershootAndKnowTheirError) {
  Random random(3);
  constexpr int runs = 200;
  double squares = 0;
  double errors = 0;
  for (int run = 0; run < runs; ++run) {
    FluxMeans means(1);
    double noise = 0;
    for (int step = 1; step <= 1000; ++step) {
      noise = 0.9 * noise + random.around_zero(1);
      means.add(step, 0.5, std::vector{step < 150 ? 0 : (step < 200 ? 40 : 10 + noise)});
    }
    const FluxMeans::Window window = means.window({});
    ASSERT_GE(window.from, 100);
    ASSERT_EQ(window.to, 500);
    ASSERT_EQ(means.window(200).from, 200);
    squares += std::pow(means.mean(0, window).value - 10, 2);
    errors += std::pow(means.mean(0, window).error, 2);
  }
  EXPECT_NEAR(std::sqrt(errors / squares), 1, 0.25);
}

TEST(FluxMeans, CallNoGrowingFluxSteady) {
  for (const double rate : {0.0, 0.01, 0.1}) {
    Random random(4);
    FluxMeans means(1);
    for (int step = 1; step <= 300; ++step)
      means.add(step, 1, std::vector{std::exp(rate * step) * (5 + random.around_zero(1))});
    EXPECT_EQ(means.window({}).is_steady, rate == 0) << rate;
  }
}

}  // namespace
}  // namespace vlasta::flux_tube
