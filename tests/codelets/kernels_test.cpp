#include <numbers>

#include "codelets/fft/poisson.hpp"
#include "codelets/fill/codelets.hpp"
#include "codelets/halo/mix.hpp"
#include "codelets/reduction/diagnostics.hpp"
#include "codelets/reduction/fluid.hpp"
#include "codelets/reduction/sum.hpp"
#include "codelets/transpose/transpose.hpp"
#include "tests/codelets/rig.hpp"

namespace vlasta {
namespace {

template <class Device>
class Kernels : public OnDevice<Device> {
 public:
  Rig<Device> rig;
  Random random{7};

  double* blank(std::size_t size) { return rig.upload(std::vector(size, poison)); }
};
TYPED_TEST_SUITE(Kernels, Devices);

TYPED_TEST(Kernels, TransposeSwapsRowsAndColumns) {
  for (int trial = 0; trial < 40; ++trial) {
    const int rows = this->random.between(1, 90);
    const int columns = this->random.between(1, 90);
    const TransposeShape shape{rows, columns, columns + 3, rows + 5};
    const std::vector<double> from = this->random.values(rows * shape.from_stride);
    std::vector<double> expected(columns * shape.to_stride);
    double* to = this->rig.upload(expected);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        expected[column * shape.to_stride + row] = from[row * shape.from_stride + column];
      }
    }
    transpose(this->rig.device, shape, this->rig.upload(from), to);
    EXPECT_EQ(this->rig.download(to, expected.size()), expected);
  }
}

TYPED_TEST(Kernels, DisplacementScalesEachAxis) {
  const double* rates = this->rig.upload(std::vector<double>{1, 2, 3, 10, 20, 30});
  double* cells = this->blank(4);
  Displace{{2, 3, 1, {2, -1}}, 2}.run(this->rig.device, {{rates, 6}}, {{cells, 4}});
  EXPECT_EQ(this->rig.download(cells, 4), (std::vector<double>{4, 6, -20, -30}));
}

TYPED_TEST(Kernels, SumsAddInOrderAndKeepOneMinimum) {
  std::vector<const double*> terms;
  for (int term = 1; term <= 40; ++term) {
    terms.push_back(this->rig.upload(std::vector<double>{1.0 * term, 1.0 * std::abs(term - 30)}));
  }
  double* sum = this->blank(2);
  add_in_order(this->rig.device, terms, {}, {sum, 2}, 1);
  EXPECT_EQ(this->rig.download(sum, 2), (std::vector<double>{820, 0}));
}

TYPED_TEST(Kernels, MixesRowsAcrossTiles) {
  const Strip from{2,
                   1,
                   2,
                   1,
                   {4, 5, 7},
                   {this->rig.upload(std::vector<double>{1, 2}),
                    this->rig.upload(std::vector<double>{3, 4, 5, 6})}};
  const std::vector<double> table = RowMix::encode({{{4, 10}, {6, 1}}, {}, {{5, -1}}});
  double* to = this->blank(6);
  mix_rows(this->rig.device, from, {this->rig.upload(table)}, 3, to);
  EXPECT_EQ(this->rig.download(to, 6), (std::vector<double>{15, 26, 0, 0, -3, -4}));
}

TYPED_TEST(Kernels, FluidSumsWeighByVelocity) {
  constexpr int points = 77;
  constexpr std::size_t batch = 45;
  const std::vector<double> f = this->random.values(points * batch);
  const std::vector<double> v = this->random.values(2UL * points);
  std::vector<double> expected(fluid_sum_count * batch);
  for (std::size_t at = 0; at < f.size(); ++at) {
    const double vx = v[at / batch];
    const double vy = v[points + at / batch];
    std::size_t sum = 0;
    for (const double weight : {1.0, vx, vy, 0.0, vx * vx + vy * vy})
      expected[sum++ * batch + at % batch] += weight * f[at];
  }
  const double* velocities = this->rig.upload(v);
  double* sums = this->blank(expected.size());
  sum_fluid(this->rig.device, {1, batch, batch, 1, {0, points}, {this->rig.upload(f)}},
            {{velocities, velocities + points}}, sums);
  EXPECT_TRUE(agree(this->rig.download(sums, expected.size()), expected));
}

TYPED_TEST(Kernels, RecordSumsOverSpace) {
  this->rig.reserve_scratch(cuda_record_scratch);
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
    const std::span<const double> pair(this->rig.upload(std::vector{0.25, 0.5}), 2);
    double* record = this->blank(expected.size());
    const double* on_device = this->rig.upload(field);
    write_record(
        this->rig.device,
        {static_cast<int>(points), 2, on_device, on_device, this->rig.upload(moments), pair, pair},
        record);
    EXPECT_TRUE(agree(this->rig.download(record, expected.size()), expected));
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

    this->rig.reserve_scratch(PoissonKernel::scratch_size(box));
    if constexpr (std::is_same_v<TypeParam, Cuda>) poisson.plan(this->rig.device);
    double* field = this->blank(expected.size());
    poisson.solve(this->rig.device, {this->rig.upload(density)}, std::vector{2.0},
                  this->rig.upload(poisson.mode_table()), field);
    EXPECT_TRUE(agree(this->rig.download(field, expected.size()), expected)) << "trial " << trial;
  }
}

TYPED_TEST(Kernels, PoissonKeepsTheNyquistPotentialButNotItsField) {
  PoissonKernel poisson({1, {4, 1, 1}, {1}}, {});
  this->rig.reserve_scratch(1024);
  if constexpr (std::is_same_v<TypeParam, Cuda>) poisson.plan(this->rig.device);
  double* field = this->blank(8);
  poisson.solve(this->rig.device, {this->rig.upload(std::vector<double>{4, -4, 4, -4})}, {},
                nullptr, field);
  EXPECT_TRUE(agree(this->rig.download(field, 8), std::vector<double>{0, 0, 0, 0, 1, -1, 1, -1}));
}

}  // namespace
}  // namespace vlasta
