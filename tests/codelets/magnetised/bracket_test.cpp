#include <complex>
#include <numbers>

#include "codelets/bracket/kernel.hpp"
#include "codelets/common/strip.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class Bracket : public OnDevice<Device> {};
TYPED_TEST_SUITE(Bracket, Devices);

/// Random real planes in blocks of ky, for a batch that starts within one μ and ends in the next.
template <class Device, class Real = double>
struct BracketCase {
  static constexpr int z_points = 3;
  static constexpr int first_group = 1;
  static constexpr int groups = 5;

  Random& random;
  TestDevice<Device> bench = {};
  WavePlane plane = WavePlane::of_grid(random.between(3, 19), random.between(3, 14), 7, 5);
  int velocities = random.one_of({1, 2, 3, 5});
  int chunk = random.between(1, groups);
  int tiles = random.between(1, plane.rows());
  int potentials = random.between(1, 2);
  int groups_a_j0 = random.one_of({1, z_points});
  std::vector<double> speeds = random.values(2UL * velocities);
  std::vector<double> field = real_planes(potentials * z_points);
  std::vector<double> g = real_planes(groups * velocities);

  std::vector<double> real_planes(int count) {
    std::vector<double> values = random.values(1UL * count * plane.size());
    for (int index = 0; index < count; ++index) {
      double* mean = &values[index * plane.size() + 2 * plane.highest_x];
      mean[1] = 0;
      for (int at = 2; at <= 2 * plane.highest_x; at += 2) {
        mean[-at] = mean[at];
        mean[1 - at] = -mean[1 + at];
      }
    }
    return values;
  }
  std::complex<double> mode(const std::vector<double>& planes, int index, int x, int y) const {
    if (y < 0) return std::conj(mode(planes, index, -x, -y));
    const int at = index * plane.size() + 2 * (y * plane.row_waves() + plane.highest_x + x);
    return {planes[at], planes[at + 1]};
  }
  static double ring_average(int mu, int x, int y) { return j0(0.2 * (mu + 1) * std::hypot(x, y)); }

  /// The sum over all waves of a group's gyroaveraged potential of `term(x, y)` times the
  /// amplitude.
  template <class Term>
  std::complex<double> sum_over_psi(int group, int potential, const Term& term) const {
    const int own = first_group + group;
    std::complex<double> sum;
    for (int y = -plane.highest_y; y <= plane.highest_y; ++y) {
      for (int x = -plane.highest_x; x <= plane.highest_x; ++x)
        sum += term(x, y) * ring_average(own / groups_a_j0, x, y) *
               mode(field, potential * z_points + own % z_points, x, y);
    }
    return sum;
  }

  std::vector<double> convolution() const {
    std::vector<double> brackets;
    for (int index = 0; index < groups * velocities; ++index) {
      for (int wave = 0; wave < plane.waves(); ++wave) {
        const auto term = [&](int x, int y) {
          const int g_x = plane.mode_x(wave) - x;
          const int g_y = plane.mode_y(wave) - y;
          const double cross = (y * g_x - x * g_y) * plane.lowest_kx * plane.lowest_ky;
          return plane.holds(g_x, g_y) ? cross * mode(g, index, g_x, g_y) : 0;
        };
        const int group = index / velocities;
        auto sum = sum_over_psi(group, 0, term);
        if (potentials > 1)
          sum -= speeds[(first_group + group) / z_points * velocities + index % velocities] *
                 sum_over_psi(group, 1, term);
        brackets.insert(brackets.end(), {sum.real(), sum.imag()});
      }
    }
    return brackets;
  }

  template <class Stored = Real>
  StripOf<Stored> upload(const std::vector<double>& planes) {
    const int count = static_cast<int>(planes.size()) / plane.size();
    StripShape shape{{0}, count, 1, padded_stride(plane.size()), precision_of<Stored>};
    for (int tile = 0; tile < tiles; ++tile)
      shape.first_point.push_back(2 * plane.row_waves() * even_part(plane.rows(), tiles, tile).end);
    return shape.with<Stored>([&](int tile) {
      std::vector<Stored> values(count * shape.item_step, poison);
      const Range own{shape.first_point[tile], shape.first_point[tile + 1]};
      for (int row = 0; row < count; ++row)
        std::copy_n(&planes[row * plane.size() + own.begin], own.size(),
                    &values[row * shape.item_step]);
      return upload_values(bench, values);
    });
  }
  std::vector<double> download(const StripOf<Real>& strip) const {
    std::vector<double> planes;
    for (int row = 0; row < strip.batch; ++row) {
      for (int tile = 0; tile < tiles; ++tile) {
        const auto part = download_values<Device, Real>(
            reinterpret_cast<const double*>(strip.values[tile] + row * strip.item_step),
            strip.first_point[tile + 1] - strip.first_point[tile]);
        planes.insert(planes.end(), part.begin(), part.end());
      }
    }
    return planes;
  }
  BracketBatch batch() {
    std::vector<double> table;
    for (int mu = 0; mu < 2 * z_points; ++mu) {
      for (int wave = 0; wave < plane.waves(); ++wave)
        table.insert(table.end(), 2, ring_average(mu, plane.mode_x(wave), plane.mode_y(wave)));
    }
    return {first_group,
            groups,
            z_points,
            upload<double>(field),
            bench.upload(table),
            groups_a_j0,
            bench.upload(speeds)};
  }
  void prepare(PaddedSteps& steps) {
    bench.reserve_scratch(std::max(steps.size(chunk), CachedBracket::scratch_size(steps.shape())));
    if constexpr (std::is_same_v<Device, Cuda>) steps.plan(bench.device);
  }
};

template <class Device, class Real>
void expect_convolutions(double tolerance) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    BracketCase<Device, Real> test{random};
    Device& device = test.bench.device;
    BracketKernel kernel({test.plane, test.velocities, test.potentials, precision_of<Real>},
                         test.chunk);
    PaddedSteps& steps = kernel.steps();
    test.prepare(steps);
    if constexpr (std::is_same_v<Device, Cuda>) {
      for (int spare = 0; spare < BracketKernel::spares; ++spare)
        device.spares[steps.gradients_size()].push_back(
            test.bench.upload(std::vector(steps.gradients_size(), poison)));
      kernel.clear_spares(device);
    }
    const BracketBatch batch = test.batch();
    const auto g = test.upload(test.g);
    const auto fused = test.upload(std::vector(test.g.size(), poison));
    const auto in_steps = test.upload(std::vector(test.g.size(), poison));
    kernel.run(device, batch, g, fused);
    steps.run(device, batch, g, in_steps, PaddedWork::in_place(device.scratch.data()));
    const std::vector<double> expected = test.convolution();
    EXPECT_TRUE(agree(test.download(fused), expected, 0, tolerance)) << "trial " << trial;
    EXPECT_TRUE(agree(test.download(in_steps), expected, 0, tolerance)) << "trial " << trial;
  }
}

TYPED_TEST(Bracket, IsTheConvolutionOfTheWavesFusedOrInSteps) {
  expect_convolutions<TypeParam, double>(1e-13);
  expect_convolutions<TypeParam, float>(2e-5);
}

TYPED_TEST(Bracket, TheFastestFlowIsTheLargestDopplerShiftOfEachLine) {
  Random random(2);
  for (int trial = 0; trial < 5; ++trial) {
    BracketCase<TypeParam> test{random};
    const WavePlane& plane = test.plane;
    PaddedSteps steps({plane, 0, test.potentials}, test.chunk);
    test.prepare(steps);
    const BracketBatch batch = test.batch();
    std::vector<double> expected(1UL * batch.groups * plane.padded_x);
    double* frequencies = test.bench.upload(std::vector(expected.size(), poison));
    constexpr double highest_speed = 2.5;
    steps.find_fastest<double>(test.bench.device, batch, highest_speed, frequencies);
    for (int line = 0; line < std::ssize(expected); ++line) {
      for (int row = 0; row < plane.padded_y; ++row) {
        const auto speed = [&](int potential, double along_x, double along_y) {
          return std::abs(test.sum_over_psi(line / plane.padded_x, potential, [&](int x, int y) {
            const double turns =
                1.0 * x * (line % plane.padded_x) / plane.padded_x + 1.0 * y * row / plane.padded_y;
            return (along_x * x + along_y * y) * std::polar(1.0, 2 * std::numbers::pi * turns);
          }));
        };
        double shift = 0;
        for (int potential = 0; potential < test.potentials; ++potential) {
          shift +=
              (potential == 0 ? 1 : highest_speed) * plane.lowest_kx * plane.lowest_ky *
              (speed(potential, 0, 1) * plane.highest_x + speed(potential, 1, 0) * plane.highest_y);
        }
        expected[line] = std::max(expected[line], shift);
      }
    }
    EXPECT_TRUE(agree(test.bench.download(frequencies, expected.size()), expected)) << trial;
  }
}

}  // namespace
}  // namespace vlasta
