#include <complex>
#include <numbers>

#include "codelets/common/strip.hpp"
#include "codelets/flux_tube/real_space.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class RealPlanes : public OnDevice<Device> {};
TYPED_TEST_SUITE(RealPlanes, Devices);

TYPED_TEST(RealPlanes, AreTheSumOfTheWaves) {
  const std::vector maxwellian{0.3, 0.07};
  Random random(9);
  for (const auto& [x_points, y_points] : {std::pair{7, 5}, {8, 6}, {9, 1}, {1, 4}}) {
    const WavePlane plane = WavePlane::of_grid(x_points, y_points, 31, 17);
    RealSpace space(plane, x_points, y_points, 2);
    TestDevice<Cpu> host;
    TestDevice<TypeParam> bench;
    host.reserve_scratch(space.scratch_size());
    bench.reserve_scratch(space.scratch_size());
    if constexpr (std::is_same_v<TypeParam, Cuda>) space.plan(bench.device);
    std::vector planes(3UL * plane.size(), poison);
    std::vector<double> expected;
    for (int node = 1; node < 3; ++node) {
      std::vector<double> waves = random.values(plane.size());
      std::vector<double> h(space.points());
      for (int wave = plane.highest_x; wave < plane.waves(); ++wave) {
        const int x = plane.mode_x(wave);
        const int y = plane.mode_y(wave);
        const bool is_mean = x == 0 && y == 0;
        const std::complex amplitude(waves[2 * wave], is_mean ? 0 : waves[2 * wave + 1]);
        if (y == 0) {
          waves[2 * (plane.highest_x - x)] = amplitude.real();
          waves[2 * (plane.highest_x - x) + 1] = -amplitude.imag();
        }
        for (int at = 0; at < space.points(); ++at) {
          const int row = at / x_points;
          const double turns = 1.0 * x * (at % x_points) / x_points + 1.0 * y * row / y_points;
          h[at] += (is_mean ? 1 : 2) *
                   (amplitude * std::polar(1.0, 2 * std::numbers::pi * turns)).real();
        }
      }
      space.to_waves(host.device, h, &planes[1UL * node * plane.size()]);
      EXPECT_TRUE(agree({&planes[1UL * node * plane.size()], waves.size()}, waves));
      for (const double value : h) expected.push_back(maxwellian[node - 1] * value);
    }
    const Strip strip = StripShape{{0, plane.size()}, 3, 1, plane.size()}.with(
        [&](int) { return bench.upload(planes); });
    double* g = bench.upload(std::vector(expected.size(), poison));
    for_each(bench.device, 2, space.points(),
             WeighByMaxwellian<double>{space.to_points(bench.device, strip, 1), space.points(),
                                       bench.upload(maxwellian), g, space.points()});
    EXPECT_TRUE(agree(bench.download(g, expected.size()), expected))
        << x_points << " by " << y_points;
  }
}

}  // namespace
}  // namespace vlasta
