#include "codelets/flux_tube/real_space.hpp"

#include <algorithm>

namespace vlasta::inline codelets {

RealSpace::RealSpace(const WavePlane& plane, int x_points, int y_points, int count)
    : plane_(plane),
      x_points_(x_points),
      y_points_(y_points),
      count_(count),
      forward_(shape_of(FftKind::real_forward, 1)),
      backward_(shape_of(FftKind::real_backward, count)) {}

FftShape RealSpace::shape_of(FftKind kind, int count) const {
  const FftLayout values{static_cast<int>(points())};
  const FftLayout waves{static_cast<int>(half_waves())};
  const bool is_forward = kind == FftKind::real_forward;
  return {kind, y_points_ > 1 ? std::vector{y_points_, x_points_} : std::vector{x_points_}, count,
          is_forward ? values : waves, is_forward ? waves : values};
}

void RealSpace::plan([[maybe_unused]] Cuda& device) {
  if constexpr (built_with_cuda) backward_.plan(device);
}

std::size_t RealSpace::scratch_size(int x_points, int y_points, int count) {
  return std::size_t{2} * (x_points + 1) * y_points * count + 2 * Scratch::slack;
}

void RealSpace::to_waves(Cpu& device, std::span<const double> values, double* waves) const {
  Scratch scratch(device.scratch);
  auto* spectrum = scratch.take<Amplitude>(half_waves());
  double* aligned = scratch.take(points());
  std::ranges::copy(values, aligned);
  forward_.run(device, aligned, &spectrum->real);
  const double scale = 1 / static_cast<double>(points());
  for (int wave = 0; wave < plane_.waves(); ++wave) {
    const int x = plane_.mode_x(wave);
    const int sign = x < 0 ? -1 : 1;
    const std::int64_t row = wrap(sign * plane_.mode_y(wave), y_points_);
    const Amplitude own = spectrum[row * (x_points_ / 2 + 1) + sign * x];
    waves[2 * wave] = scale * own.real;
    waves[2 * wave + 1] = scale * sign * own.imag;
  }
}

}  // namespace vlasta::inline codelets
