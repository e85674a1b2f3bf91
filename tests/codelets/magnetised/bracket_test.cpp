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
template <class Device>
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
  std::vector<double> phi = real_planes(z_points);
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

  /// The sum over all waves of a group's ψ of `term(x, y)` times the amplitude.
  template <class Term>
  std::complex<double> sum_over_psi(int group, const Term& term) const {
    const int own = first_group + group;
    std::complex<double> sum;
    for (int y = -plane.highest_y; y <= plane.highest_y; ++y) {
      for (int x = -plane.highest_x; x <= plane.highest_x; ++x)
        sum += term(x, y) * ring_average(own / z_points, x, y) * mode(phi, own % z_points, x, y);
    }
    return sum;
  }

  std::vector<double> convolution() const {
    std::vector<double> brackets;
    for (int index = 0; index < groups * velocities; ++index) {
      for (int wave = 0; wave < plane.waves(); ++wave) {
        const auto sum = sum_over_psi(index / velocities, [&](int x, int y) {
          const int g_x = plane.mode_x(wave) - x;
          const int g_y = plane.mode_y(wave) - y;
          const double cross = (y * g_x - x * g_y) * plane.lowest_kx * plane.lowest_ky;
          return plane.holds(g_x, g_y) ? cross * mode(g, index, g_x, g_y) : 0;
        });
        brackets.insert(brackets.end(), {sum.real(), sum.imag()});
      }
    }
    return brackets;
  }

  Strip upload(const std::vector<double>& planes) {
    const int count = static_cast<int>(planes.size()) / plane.size();
    StripShape shape{{0}, count, 1, padded_stride(plane.size())};
    for (int tile = 0; tile < tiles; ++tile)
      shape.first_point.push_back(2 * plane.row_waves() * even_part(plane.rows(), tiles, tile).end);
    return shape.with([&](int tile) {
      std::vector values(count * shape.item_step, poison);
      const Range own{shape.first_point[tile], shape.first_point[tile + 1]};
      for (int row = 0; row < count; ++row)
        std::copy_n(&planes[row * plane.size() + own.begin], own.size(),
                    &values[row * shape.item_step]);
      return bench.upload(values);
    });
  }
  std::vector<double> download(const Strip& strip) const {
    std::vector<double> planes;
    for (int row = 0; row < strip.batch; ++row) {
      for (int tile = 0; tile < tiles; ++tile) {
        const auto part = bench.download(strip.values[tile] + row * strip.item_step,
                                         strip.first_point[tile + 1] - strip.first_point[tile]);
        planes.insert(planes.end(), part.begin(), part.end());
      }
    }
    return planes;
  }
  BracketBatch batch() {
    std::vector<double> table;
    for (int mu = 0; mu < 2; ++mu) {
      for (int wave = 0; wave < plane.waves(); ++wave)
        table.insert(table.end(), 2, ring_average(mu, plane.mode_x(wave), plane.mode_y(wave)));
    }
    return {first_group, groups, z_points, upload(phi), bench.upload(table)};
  }
  void prepare(PaddedSteps& steps) {
    bench.reserve_scratch(std::max(steps.size(chunk), CachedBracket::scratch_size(plane)));
    if constexpr (std::is_same_v<Device, Cuda>) steps.plan(bench.device);
  }
};

TYPED_TEST(Bracket, IsTheConvolutionOfTheWavesFusedOrInSteps) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    BracketCase<TypeParam> test{random};
    TypeParam& device = test.bench.device;
    BracketKernel kernel(test.plane, test.velocities, test.chunk);
    PaddedSteps& steps = kernel.steps();
    test.prepare(steps);
    if constexpr (std::is_same_v<TypeParam, Cuda>) {
      for (int spare = 0; spare < BracketKernel::spares; ++spare)
        device.spares[steps.gradients_size()].push_back(
            test.bench.upload(std::vector(steps.gradients_size(), poison)));
      kernel.clear_spares(device);
    }
    const BracketBatch batch = test.batch();
    const Strip g = test.upload(test.g);
    const Strip fused = test.upload(std::vector(test.g.size(), poison));
    const Strip in_steps = test.upload(std::vector(test.g.size(), poison));
    kernel.run(device, batch, g, fused);
    const PaddedWork work = PaddedWork::in_place(device.scratch.data());
    steps.for_each_chunk(batch.groups, [&](Range chunk) {
      steps.pad(device, batch, g, chunk, work);
      steps.to_points(device, work);
      steps.multiply(device, chunk, work);
      steps.to_waves(device, work);
      steps.truncate(device, chunk, work, in_steps);
    });
    const std::vector<double> expected = test.convolution();
    EXPECT_TRUE(agree(test.download(fused), expected)) << "trial " << trial;
    EXPECT_TRUE(agree(test.download(in_steps), expected)) << "trial " << trial;
  }
}

TYPED_TEST(Bracket, TheFastestFlowIsTheLargestDopplerShiftOfEachLine) {
  Random random(2);
  for (int trial = 0; trial < 3; ++trial) {
    BracketCase<TypeParam> test{random};
    const WavePlane& plane = test.plane;
    PaddedSteps steps(plane, 0, test.chunk);
    test.prepare(steps);
    const BracketBatch batch = test.batch();
    std::vector<double> expected(1UL * batch.groups * plane.padded_x);
    double* frequencies = test.bench.upload(std::vector(expected.size(), poison));
    const PaddedWork work = PaddedWork::in_place(test.bench.device.scratch.data());
    steps.for_each_chunk(batch.groups, [&](Range chunk) {
      steps.pad(test.bench.device, batch, batch.phi, chunk, work);
      steps.to_points(test.bench.device, work);
      steps.find_fastest(test.bench.device, chunk, work, frequencies);
    });
    for (int line = 0; line < std::ssize(expected); ++line) {
      for (int row = 0; row < plane.padded_y; ++row) {
        const auto speed = [&](double along_x, double along_y) {
          return std::abs(test.sum_over_psi(line / plane.padded_x, [&](int x, int y) {
            const double turns =
                1.0 * x * (line % plane.padded_x) / plane.padded_x + 1.0 * y * row / plane.padded_y;
            return (along_x * x + along_y * y) * std::polar(1.0, 2 * std::numbers::pi * turns);
          }));
        };
        const double shift = speed(0, plane.lowest_ky) * plane.highest_x * plane.lowest_kx +
                             speed(plane.lowest_kx, 0) * plane.highest_y * plane.lowest_ky;
        expected[line] = std::max(expected[line], shift);
      }
    }
    EXPECT_TRUE(agree(test.bench.download(frequencies, expected.size()), expected)) << trial;
  }
}

}  // namespace
}  // namespace vlasta
