#include "codelets/source/sums.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
using Sources = OnDevice<Device>;
TYPED_TEST_SUITE(Sources, Devices);

/// ∂f/∂t = S(x) g(v) − ν(x) f, in three steps to a time of 1. The padding stays as it is.
TYPED_TEST(Sources, FollowsTheExactSolution) {
  constexpr int rows = 23;
  constexpr int columns = 131;
  constexpr int stride = 160;
  TestDevice<TypeParam> bench;
  Random random(8);
  const auto check_in = [&]<class Real>() {
    const auto [shape, source, rate] =
        std::array{random.values(rows), random.values(columns), random.values(columns)};
    std::vector<double> exact = random.values(rows * stride);
    double* tile = upload_values(bench, std::vector<Real>(exact.begin(), exact.end()));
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
    const SourceTile<Real> stepped{{bench.upload(loss), bench.upload(gain), bench.upload(shape)},
                                   values_in<Real>(tile),
                                   stride};
    for (int step = 0; step < 3; ++step) for_each(bench.device, rows, columns, stepped);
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
  const SourceLayout layout{points};
  TestDevice<TypeParam> bench;
  Random random(9);
  for (const bool has_walls : {false, true}) {
    std::vector<double> source = random.values(layout.of(SourceLayout::arrays) + source_sum_count);
    const std::vector<double> density = random.values(points);
    std::vector<double> field = random.values(3 * points);
    std::vector<double> exact{0};
    exact.insert(exact.end(), source.end() - source_sum_count, source.end());
    for (int point = 0; point < points; ++point) {
      const double share = point % row / (row - 1.0);
      const double potential = share * (1 - share) * density[points - 1 - point];
      source[layout.of(SourceLayout::far_wall_share) + point] = share;
      field[2 * points + point] = potential + (has_walls ? 3 - 5 * share : 0.25);
      const double energy = -2 * (potential + (has_walls ? 0 : 0.25));
      const double taken = source[layout.of(SourceLayout::counted_loss) + point] * density[point];
      exact[1 + mass_taken] += taken;
      exact[1 + potential_energy_taken] += energy * taken;
      exact[1 + potential_energy_given] +=
          energy * source[layout.of(SourceLayout::counted_gain) + point];
    }
    double* log = bench.upload(std::vector<double>(exact.size()));
    CountSource{layout, 2, has_walls ? row : 0, -2, 1}.run(
        bench.device, {{bench.upload(source), source.size()}}, {{bench.upload(density), points}},
        {{bench.upload(field), field.size()}}, {{log, exact.size()}});
    EXPECT_TRUE(agree(bench.download(log, exact.size()), exact)) << has_walls;
  }
}

}  // namespace
}  // namespace vlasta
