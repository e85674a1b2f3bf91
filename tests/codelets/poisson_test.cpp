#include "codelets/fft/blocked_poisson.hpp"

#include <numbers>

#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

using ModeList = std::vector<std::vector<int>>;

/// Of the charge 2 `first` - 3 `second`. Each stage has three blocks, and takes the last one first.
std::vector<double> solve_in_blocks(const PoissonKernel& whole, const ModeList& modes,
                                    const std::vector<double>& first,
                                    const std::vector<double>& second) {
  const BlockedPoisson kernel(whole.box(), modes);
  std::vector<double> scratch(kernel.scratch_size(), poison);
  Cpu device{scratch};
  const std::vector<double> response = kernel.response(whole);
  std::vector<double> spectra(kernel.spectra_size(), poison);
  std::vector<double> field(whole.field_size(), poison);
  for (const int block : {2, 0, 1}) {
    kernel.transform_charge(device, even_part(kernel.panels(), 3, block),
                            {first.data(), second.data()}, std::vector{2.0, -3.0}, spectra.data());
  }
  for (const int block : {2, 0, 1})
    kernel.convolve(device, even_part(kernel.wave_rows(), 3, block), response.data(),
                    spectra.data());
  for (const int block : {2, 0, 1})
    kernel.make_field(device, even_part(kernel.panels(), 3, block), spectra.data(), field.data());
  return field;
}

TEST(BlockedPoisson, AgreesWithTheOneTaskSolve) {
  const std::vector<std::vector<int>> boxes{{4099},   {4096},   {3375},   {2 * 1009},  {1, 997},
                                            {67, 40}, {2, 301}, {130, 3}, {12, 9, 14}, {71, 1, 5}};
  Random random(3);
  for (const std::vector<int>& points : boxes) {
    PeriodicBox box{static_cast<int>(points.size())};
    ModeList modes(4);
    for (int axis = 0; axis < box.dimensions; ++axis) {
      box.points[axis] = points[axis];
      box.lowest_wavenumber[axis] = 1 + random.around_zero(0.5);
      const std::array waves{1, -1, 0, points[axis] / 2};
      for (int mode = 0; mode < 4; ++mode) modes[mode].push_back(waves.at(mode));
    }
    const PoissonKernel whole(box, modes);
    const std::vector<double> first = random.values(box.size());
    const std::vector<double> second = random.values(box.size());
    std::vector<double> scratch(PoissonKernel::scratch_size(box));
    Cpu device{scratch};
    std::vector<double> expected(whole.field_size());
    whole.solve(device, {first.data(), second.data()}, std::vector{2.0, -3.0},
                whole.mode_table().data(), expected.data());
    EXPECT_TRUE(agree(solve_in_blocks(whole, modes, first, second), expected))
        << testing::PrintToString(points);
  }
}

/// ρ = cos(k x + 1) has φ = cos(k x + 1) / k², and E = sin(k x + 1) / k, on any background.
TEST(BlockedPoisson, SolvesAWaveOnAPrimeNumberOfPoints) {
  constexpr int points = 10007;
  constexpr int mode = 3;
  constexpr double k = 0.5 * mode;
  std::vector<double> density(points);
  std::vector<double> expected(2UL * points);
  for (int point = 0; point < points; ++point) {
    const double phase = 2 * std::numbers::pi * mode * point / points + 1;
    density[point] = 4 + std::cos(phase) / 2;
    expected[point] = std::sin(phase) / k;
    expected[points + point] = std::cos(phase) / (k * k);
  }
  expected.insert(expected.end(), {std::cos(1) / (2 * k * k), std::sin(1) / (2 * k * k)});
  const PoissonKernel whole({1, {points, 1, 1}, {0.5}}, {{mode}});
  EXPECT_TRUE(agree(solve_in_blocks(whole, {{mode}}, density, std::vector(points, 1e9)), expected));
}

}  // namespace
}  // namespace vlasta
