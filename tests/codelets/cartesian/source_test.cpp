#include "codelets/source/tally.hpp"
#include "tests/codelets/rig.hpp"

namespace vlasta {
namespace {

template <class Device>
using Sources = OnDevice<Device>;
TYPED_TEST_SUITE(Sources, Devices);

/// ∂f/∂t = S(x) g(v) − ν(x) f, in three steps to a time of 1. The padding stays as it is.
TYPED_TEST(Sources, SupplyFollowsTheExactSolution) {
  constexpr int rows = 23;
  constexpr int columns = 131;
  constexpr int stride = 160;
  Rig<TypeParam> rig;
  Random random(8);
  const auto check_in = [&]<class Real>() {
    const auto [shape, source, rate] =
        std::array{random.values(rows), random.values(columns), random.values(columns)};
    std::vector<double> exact = random.values(rows * stride);
    double* tile = upload_values(rig, std::vector<Real>(exact.begin(), exact.end()));
    std::vector<double> loss;
    std::vector<double> gain;
    for (int column = 0; column < columns; ++column) {
      const double steady = source[column] / rate[column];
      loss.push_back(-std::expm1(-rate[column] / 3));
      gain.push_back(loss.back() * steady);
      for (int row = 0; row < rows; ++row) {
        double& f = exact[row * stride + column];
        f += (f - steady * shape[row]) * std::expm1(-rate[column]);
      }
    }
    const SupplyTile<Real> supply{rig.upload(loss), rig.upload(gain), rig.upload(shape),
                                  values_in<Real>(tile), stride};
    for (int step = 0; step < 3; ++step) for_each(rig.device, rows, columns, supply);
    const std::vector<Real> got = download_values<TypeParam, Real>(tile, exact.size());
    EXPECT_TRUE(agree(std::vector<double>(got.begin(), got.end()), exact, 0,
                      sizeof(Real) == 8 ? 1e-13 : 3e-7));
  };
  for (const auto precision : {Precision::float64, Precision::float32})
    with_precision(precision, check_in);
}

/// Between walls, the ramp that they make alone does not count.
TYPED_TEST(Sources, TallyCountsMassAndEnergy) {
  constexpr int row = 53;
  constexpr int points = 25 * row;
  const SupplyLayout layout{points};
  Rig<TypeParam> rig;
  Random random(9);
  for (const bool has_walls : {false, true}) {
    std::vector<double> supply = random.values(layout.of(SupplyLayout::arrays) + supply_sum_count);
    const std::vector<double> density = random.values(points);
    std::vector<double> field = random.values(3 * points);
    std::vector<double> exact{0};
    exact.insert(exact.end(), supply.end() - supply_sum_count, supply.end());
    for (int point = 0; point < points; ++point) {
      const double share = point % row / (row - 1.0);
      const double potential = share * (1 - share) * density[points - 1 - point];
      supply[layout.of(SupplyLayout::far_wall_share) + point] = share;
      field[2 * points + point] = potential + (has_walls ? 3 - 5 * share : 0.25);
      const double energy = -2 * (potential + (has_walls ? 0 : 0.25));
      const double taken = supply[layout.of(SupplyLayout::counted_loss) + point] * density[point];
      exact[1 + mass_taken] += taken;
      exact[1 + potential_energy_taken] += energy * taken;
      exact[1 + potential_energy_given] +=
          energy * supply[layout.of(SupplyLayout::counted_gain) + point];
    }
    double* log = rig.upload(std::vector<double>(exact.size()));
    CountSupply{layout, 2, has_walls ? row : 0, -2, 1}.run(
        rig.device, {{rig.upload(supply), supply.size()}}, {{rig.upload(density), points}},
        {{rig.upload(field), field.size()}}, {{log, exact.size()}});
    EXPECT_TRUE(agree(rig.download(log, exact.size()), exact)) << has_walls;
  }
}

}  // namespace
}  // namespace vlasta
