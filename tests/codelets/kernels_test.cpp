#include <numbers>

#include "codelets/displacement/codelet.hpp"
#include "codelets/fft/poisson.hpp"
#include "codelets/fill/codelets.hpp"
#include "codelets/halo/mix.hpp"
#include "codelets/reduction/diagnostics.hpp"
#include "codelets/reduction/sum.hpp"
#include "codelets/reduction/velocity_moments.hpp"
#include "codelets/transpose/transpose.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class Kernels : public OnDevice<Device> {
 public:
  TestDevice<Device> bench;
  Random random{7};

  double* blank(std::size_t size) { return bench.upload(std::vector(size, poison)); }
};
TYPED_TEST_SUITE(Kernels, Devices);

TYPED_TEST(Kernels, TransposeSwapsRowsAndColumns) {
  for (int trial = 0; trial < 40; ++trial) {
    const int rows = this->random.between(1, 90);
    const int columns = this->random.between(1, 90);
    const TransposeShape shape{rows, columns, columns + 3, rows + 5};
    const std::vector<double> from = this->random.values(rows * shape.from_stride);
    std::vector<double> expected(columns * shape.to_stride);
    double* to = this->bench.upload(expected);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        expected[column * shape.to_stride + row] = from[row * shape.from_stride + column];
      }
    }
    transpose(this->bench.device, shape, this->bench.upload(from), to);
    EXPECT_EQ(this->bench.download(to, expected.size()), expected);
  }
}

TYPED_TEST(Kernels, DisplacementScalesEachAxis) {
  const double* rates = this->bench.upload(std::vector<double>{1, 2, 3, 10, 20, 30});
  double* cells = this->blank(4);
  Displace{{2, 3, 1, {2, -1}}, 2}.run(this->bench.device, {{rates, 6}}, {{cells, 4}});
  EXPECT_EQ(this->bench.download(cells, 4), (std::vector<double>{4, 6, -20, -30}));
}

TYPED_TEST(Kernels, SumsAddInOrderAndKeepOneMinimum) {
  std::vector<const double*> terms;
  for (int term = 1; term <= 40; ++term) {
    terms.push_back(this->bench.upload(std::vector<double>{1.0 * term, 1.0 * std::abs(term - 30)}));
  }
  double* sum = this->blank(2);
  add_in_order(this->bench.device, terms, {}, {sum, 2}, 1);
  EXPECT_EQ(this->bench.download(sum, 2), (std::vector<double>{820, 0}));
}

TYPED_TEST(Kernels, MixesRowsAcrossTiles) {
  const Strip from{2,
                   1,
                   2,
                   1,
                   {4, 5, 7},
                   {this->bench.upload(std::vector<double>{1, 2}),
                    this->bench.upload(std::vector<double>{3, 4, 5, 6})}};
  const std::vector<double> table = RowMix::encode({{{4, 10}, {6, 1}}, {}, {{5, -1}}});
  double* to = this->blank(6);
  mix_rows(this->bench.device, from, {this->bench.upload(table)},
           StripShape{{0, 3}, 1, from.point_step, 1}.with([&](int) { return to; }));
  EXPECT_EQ(this->bench.download(to, 6), (std::vector<double>{15, 26, 0, 0, -3, -4}));
}

TYPED_TEST(Kernels, VelocityMomentsTakeAnyWeights) {
  constexpr int points = 77;
  constexpr int moments = 7;
  constexpr std::size_t batch = 45;
  const std::vector<double> f = this->random.values(points * batch);
  const std::vector<double> weights = this->random.values(std::size_t{moments} * points);
  std::vector<double> expected(moments * batch);
  for (std::size_t at = 0; at < f.size(); ++at) {
    for (std::size_t moment = 0; moment < moments; ++moment)
      expected[moment * batch + at % batch] += weights[moment * points + at / batch] * f[at];
  }
  double* sums = this->blank(expected.size());
  sum_velocities(this->bench.device, {1, batch, batch, 1, {0, points}, {this->bench.upload(f)}},
                 {this->bench.upload(weights), points, moments}, sums);
  EXPECT_TRUE(agree(this->bench.download(sums, expected.size()), expected));
}

TYPED_TEST(Kernels, RecordSumsOverSpace) {
  this->bench.reserve_scratch(cuda_record_scratch);
  for (const std::size_t points : {5, 20'000}) {
    const std::vector<double> field = this->random.values(2 * points);
    const std::vector<double> moments = this->random.values(points + total_count);
    std::vector<double> expected{0, 0, 0, 0.75};
    for (std::size_t point = 0; point < points; ++point) {
      const double squared = std::pow(field[point], 2) + std::pow(field[points + point], 2);
      expected[field_squared] += squared;
      expected[density_sum] += moments[point];
      expected[density_field_squared] += moments[point] * squared;
    }
    expected.insert(expected.end(), moments.end() - total_count, moments.end());
    expected.insert(expected.end(), {0.25, 0.5});
    const std::span<const double> pair(this->bench.upload(std::vector{0.25, 0.5}), 2);
    double* record = this->blank(expected.size());
    const double* on_device = this->bench.upload(field);
    write_record(this->bench.device,
                 {static_cast<int>(points), 2, on_device, on_device, this->bench.upload(moments),
                  pair, pair},
                 record);
    EXPECT_TRUE(agree(this->bench.download(record, expected.size()), expected));
  }
}

/// ρ = 3 + cos(k·x + 1) has φ = cos(k·x + 1) / k², and E = k sin(k·x + 1) / k².
TYPED_TEST(Kernels, PoissonSolvesAnyWave) {
  for (int trial = 0; trial < 30; ++trial) {
    PeriodicBox box{1 + trial % 3};
    std::vector<int> mode;
    double k_squared = 0;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      box.points[axis] = axis == trial / 3 % box.dimensions ? this->random.between(3, 20)
                                                            : this->random.between(1, 9);
      box.lowest_wavenumber[axis] = 1 + this->random.around_zero(0.5);
      const int highest = (box.points[axis] - 1) / 2;
      mode.push_back(
          highest == 0 ? 0 : this->random.one_of({-1, 1}) * this->random.between(1, highest));
      k_squared += std::pow(mode[axis] * box.lowest_wavenumber[axis], 2);
    }
    PoissonKernel poisson(box, {mode});
    std::vector<double> density(box.size());
    std::vector<double> expected(poisson.field_size());
    for (int point = 0; point < box.size(); ++point) {
      double phase = 1;
      for (int axis = 0, rest = point; axis < box.dimensions; rest /= box.points[axis++]) {
        phase += 2 * std::numbers::pi * mode[axis] * (rest % box.points[axis]) / box.points[axis];
      }
      density[point] = (3 + std::cos(phase)) / 2;
      for (int axis = 0; axis < box.dimensions; ++axis) {
        expected[axis * box.size() + point] =
            mode[axis] * box.lowest_wavenumber[axis] * std::sin(phase) / k_squared;
      }
      expected[box.dimensions * box.size() + point] = std::cos(phase) / k_squared;
    }
    expected.end()[-2] = std::cos(1) / 2 / k_squared;
    expected.end()[-1] = std::sin(1) / 2 / k_squared;

    this->bench.reserve_scratch(PoissonKernel::scratch_size(box));
    if constexpr (std::is_same_v<TypeParam, Cuda>) poisson.plan(this->bench.device);
    double* field = this->blank(expected.size());
    poisson.solve(this->bench.device, {this->bench.upload(density)}, std::vector{2.0},
                  this->bench.upload(poisson.mode_table()), field);
    EXPECT_TRUE(agree(this->bench.download(field, expected.size()), expected)) << "trial " << trial;
  }
}

TYPED_TEST(Kernels, PoissonKeepsTheNyquistPotentialButNotItsField) {
  PoissonKernel poisson({1, {4, 1, 1}, {1}}, {});
  this->bench.reserve_scratch(1024);
  if constexpr (std::is_same_v<TypeParam, Cuda>) poisson.plan(this->bench.device);
  double* field = this->blank(8);
  poisson.solve(this->bench.device, {this->bench.upload(std::vector<double>{4, -4, 4, -4})}, {},
                nullptr, field);
  EXPECT_TRUE(agree(this->bench.download(field, 8), std::vector<double>{0, 0, 0, 0, 1, -1, 1, -1}));
}

}  // namespace
}  // namespace vlasta
