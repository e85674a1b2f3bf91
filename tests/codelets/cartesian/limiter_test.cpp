#include "codelets/limiter/borrow.hpp"
#include "codelets/limiter/clip.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

struct WeightedLine {
  std::vector<double>& values;
  const std::vector<double>& weights;

  double get(int node) const { return values[node]; }
  void set(int node, double value) const { values[node] = value; }
  double weight(int node) const { return weights[node]; }
};

/// Each dip asks the two nodes at each distance in turn, which give the same fraction.
double borrow_plainly(const WeightedLine& line, int points, bool periodic) {
  double unpaid = 0;
  for (int node = 0; node < points; ++node) {
    if (line.get(node) >= 0) continue;
    double debt = -std::exchange(line.values[node], 0) * line.weight(node);
    for (int distance = 1; distance < (periodic ? (points + 1) / 2 : points); ++distance) {
      std::vector<int> lenders;
      double held = 0;
      for (int other : {node - distance, node + distance}) {
        if (periodic) other = (other + points) % points;
        if (other < 0 || other >= points || line.get(other) <= 0) continue;
        lenders.push_back(other);
        held += line.get(other) * line.weight(other);
      }
      const double lent = std::min(debt, held);
      for (const int lender : lenders) line.values[lender] *= 1 - lent / held;
      debt -= lent;
    }
    unpaid += debt;
  }
  return unpaid;
}

/// A GPU borrows only within a sweep, which the tests of irregular axes cover.
TEST(Borrowing, TakesFromTheNearestNodes) {
  Random random(5);
  for (int trial = 0; trial < 400; ++trial) {
    const int points = random.between(2, 40);
    const bool periodic = trial % 2 == 0;
    const double mean = random.around_zero(0.5);
    std::vector<double> got(points);
    std::vector<double> weights(points);
    for (double& value : got) value = random.one_of({0.0, mean + random.around_zero(1)});
    for (double& weight : weights) weight = 1 + random.around_zero(0.7);
    std::vector<double> exact = got;
    EXPECT_NEAR(borrow_from_neighbours(WeightedLine{got, weights}, points, periodic, {0, points}),
                borrow_plainly({exact, weights}, points, periodic), 1e-13)
        << "trial " << trial;
    EXPECT_TRUE(agree(got, exact, 1)) << "trial " << trial;
    EXPECT_GE(std::ranges::min(got), 0) << "trial " << trial;
  }
}

TEST(Borrowing, SettlesTheDipsThatTheirNeighboursCanFill) {
  const std::vector<double> weights{1, 2, 1, 1, 1, 1, 2, 1};
  const auto settled = [&](bool periodic) {
    std::vector<double> values{-1, 4, -2, 3, -1e-20, 1, -1, 0.5};
    for (int round = 0; round < dip_rounds; ++round) {
      for (int node = round; node < 8; node += dip_rounds)
        settle_dip(WeightedLine{values, weights}, 8, periodic, node, 4.0);
    }
    return values;
  };
  EXPECT_TRUE(agree(settled(false), std::vector<double>{0, 2.8, 0, 2.4, 0, 1, -1, 0.5}, 1));
  EXPECT_TRUE(
      agree(settled(true), std::vector<double>{-1, 36.0 / 11, 0, 27.0 / 11, 0, 1, -1, 0.5}, 1));
  EXPECT_EQ(settled(false)[4], 0);
}

template <class Device>
using Clipping = OnDevice<Device>;
TYPED_TEST_SUITE(Clipping, Devices);

/// The items range from wholly negative to wholly positive.
TYPED_TEST(Clipping, KeepsEachDensityThatIsPositive) {
  constexpr int batch = 37;
  constexpr int points = 151;
  TestDevice<TypeParam> bench;
  Random random(6);
  const auto check_in = [&]<class Real>() {
    std::vector<double> weights(points);
    for (double& weight : weights) weight = 1 + random.around_zero(0.7);
    std::vector<Real> f(points * batch);
    std::vector<double> mass(batch);
    std::vector<double> positive_mass(batch);
    for (int at = 0; at < points * batch; ++at) {
      f[at] = 0.06 * (at % batch - 18) + random.around_zero(1);
      mass[at % batch] += weights[at / batch] * f[at];
      positive_mass[at % batch] += weights[at / batch] * std::max<Real>(f[at], 0);
    }
    std::vector<double> exact(f.size());
    for (int at = 0; at < points * batch; ++at) {
      if (f[at] > 0)
        exact[at] = f[at] * std::max(mass[at % batch], 0.0) / positive_mass[at % batch];
    }
    const StripShape shape{{0, 1, 70, points}, batch, batch, 1, precision_of<Real>};
    std::vector<double*> tiles;
    for (int tile = 0; tile < shape.tiles(); ++tile) {
      tiles.push_back(
          upload_values(bench, std::vector(f.begin() + shape.first_point[tile] * batch,
                                           f.begin() + shape.first_point[tile + 1] * batch)));
    }
    const VelocityParts<Real> parts{shape.with<Real>([&](int tile) { return tiles[tile]; }),
                                    Clip::most_parts};
    double* sums = bench.upload(std::vector(Clip::scratch_size(batch), poison));
    for_each(bench.device, parts.count, batch,
             ClipNegatives<Real>{parts, {bench.upload(weights)}, sums});
    for_each(bench.device, 1, batch, FindShrinking{sums, sums, parts.count, batch});
    for_each(bench.device, parts.count, batch, Shrink<Real>{parts, sums});
    std::vector<double> got;
    for (int tile = 0; tile < shape.tiles(); ++tile) {
      const std::vector<Real> values = download_values<TypeParam, Real>(
          tiles[tile], shape.first_point[tile + 1] * batch - got.size());
      got.insert(got.end(), values.begin(), values.end());
    }
    EXPECT_TRUE(agree(got, exact, 0, sizeof(Real) == 8 ? 1e-13 : 1e-7));
  };
  for (const auto precision : {Precision::float64, Precision::float32})
    with_precision(precision, check_in);
}

}  // namespace
}  // namespace vlasta
