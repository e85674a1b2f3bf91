#include "codelets/bracket/cached.hpp"

#include <algorithm>
#include <limits>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/scratch.hpp"
#include "codelets/common/simd.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {
namespace {

/// The columns that are transformed at once: one cache line of each row.
constexpr int panel = 4;

/// An odd number of cache lines, so that a panel spreads over all the cache's sets.
int row_stride(const WavePlane& plane) { return (divide_up(plane.padded_x, panel) | 1) * panel; }

/// Half-transformed planes hold the rows of the modes 0, -0, 1, -1, ... of y.
std::size_t half_size(const WavePlane& plane) { return 2L * plane.rows() * row_stride(plane); }
std::size_t panel_size(const WavePlane& plane) { return std::size_t{panel} * plane.padded_y; }
std::size_t psi_size(const WavePlane& plane) {
  return panel_size(plane) * divide_up(plane.padded_x, panel);
}

/// The first size from `least` on for which FFTW's estimated plan is as good as a measured one. A
/// factor 3 mostly misleads it into plans that take twice as long.
int size_for_fftw(int least) {
  int best = std::numeric_limits<int>::max();
  for (int size : {1, 3, 5, 7, 25}) {
    while (size < least || (size > 7 && size % 4 != 0) || size == 192 || size == 384) size *= 2;
    best = std::min(best, size);
  }
  return best;
}

WavePlane padded_for_fftw(WavePlane plane) {
  plane.padded_x = size_for_fftw(3 * plane.highest_x + 1);
  plane.padded_y = size_for_fftw(3 * plane.highest_y + 1);
  return plane;
}

FftBatch one_row(FftKind kind, const WavePlane& plane) {
  return FftBatch({kind, {plane.padded_x}, 1, {plane.padded_x}, {plane.padded_x}});
}

FftBatch one_panel(FftKind kind, const WavePlane& plane) {
  return FftBatch({kind, {plane.padded_y}, panel, {plane.padded_y}, {plane.padded_y}});
}

}  // namespace

class CachedBracket::Pass {
 public:
  Pass(const CachedBracket& kernel, Cpu& device)
      : kernel_(kernel), device_(device), plane_(kernel.plane_), stride_(row_stride(plane_)) {
    Scratch scratch(device.scratch);
    psi_ = scratch.take<Amplitude>(psi_size(plane_));
    for (Amplitude*& half : halves_) half = scratch.take<Amplitude>(half_size(plane_));
    for (Amplitude*& points : points_) points = scratch.take<Amplitude>(panel_size(plane_));
    columns_ = scratch.take<Amplitude>(panel_size(plane_));
    rows_ = scratch.take<Amplitude>(2L * stride_);
    spectra_ = scratch.take<Amplitude>(2L * stride_);
    // Nothing writes the padding again.
    std::fill_n(columns_, panel_size(plane_), Amplitude{});
    std::fill_n(rows_, 2 * stride_, Amplitude{});
    for (Amplitude* half : halves_) {
      for (int row = 0; row < 2 * plane_.rows(); ++row)
        std::fill_n(half + row * stride_ + plane_.padded_x, stride_ - plane_.padded_x, Amplitude{});
    }
  }

  void take_psi(const Strip& phi, int z, const double* j0) {
    start_gradient(
        phi, z, [=](int wave) { return j0[2 * wave]; }, halves_[0]);
    for (int x = 0; x < plane_.padded_x; x += panel)
      finish_gradient(halves_[0] + x, psi_ + std::int64_t{x} * plane_.padded_y);
  }

  /// Of `count` planes from `first` on: one or two.
  void take_brackets(const Strip& g, int first, int count, const Strip& result) {
    for (int at = 0; at < count; ++at)
      start_gradient(
          g, first + at, [](int) { return 1.0; }, halves_[at]);
    if (count == 1) std::fill_n(points_[1], panel_size(plane_), Amplitude{});
    for (int x = 0; x < plane_.padded_x; x += panel) {
      const Amplitude* psi = psi_ + std::int64_t{x} * plane_.padded_y;
      for (int at = 0; at < count; ++at) {
        const Range lines = even_part(plane_.padded_y, count, at);
        for (int line = lines.begin; line < lines.end; ++line)
          prefetch<Cache::second>(psi + panel * line);
        finish_gradient(halves_[at] + x, points_[at]);
      }
      multiply(psi, points_[0], points_[1]);
      transform(kernel_.forward_y_, points_[0], points_[2]);
      for_each_row(halves_[0] + x, [&](Amplitude* row, int y) {
        for (int at = 0; at < panel; ++at) row[at] = points_[2][at * plane_.padded_y + y];
      });
    }
    finish_products(result, first, count);
  }

 private:
  void transform(const FftBatch& batch, Amplitude* from, Amplitude* to) {
    batch.run(device_, &from->real, &to->real);
  }

  Amplitude* row_of(const Strip& planes, int index, int y) const {
    return amplitudes(planes.at(2 * y * plane_.row_waves()) + index * planes.item_step) +
           plane_.highest_x;
  }

  /// Calls `action(row, index along the padded y)` for a panel of a half-transformed plane.
  template <class Action>
  void for_each_row(Amplitude* half, const Action& action) const {
    for (int y = 0; y < plane_.rows(); ++y, half += 2 * stride_) {
      action(half, y);
      action(half + stride_, y == 0 ? 0 : plane_.padded_y - y);
    }
  }

  /// Transforms the gradient of a plane, times `factor(wave)`, along x. The row of -y holds its
  /// waves in the order of their mirror images, and so is transformed the other way.
  template <class Factor>
  void start_gradient(const Strip& planes, int index, const Factor& factor, Amplitude* half) {
    const int highest = plane_.highest_x;
    const int padded = plane_.padded_x;
    const double lowest_kx = plane_.lowest_kx;
    for (int y = 0; y < plane_.rows(); ++y) {
      const Amplitude* __restrict waves = row_of(planes, index, y);
      const int middle = plane_.wave_of(0, y);
      const double ky = y * plane_.lowest_ky;
      const auto fill = [&](Range modes, Amplitude* __restrict up, Amplitude* __restrict down) {
#pragma GCC ivdep
        for (int x = modes.begin; x < modes.end; ++x) {
          const double own = factor(middle + x);
          const Amplitude wave{own * waves[x].real, own * waves[x].imag};
          up[x].set(gradient_of(wave, x * lowest_kx, ky));
          down[x].set(gradient_of(wave.conjugate(), -(x * lowest_kx), -ky));
        }
      };
      fill({0, highest + 1}, rows_, rows_ + stride_);
      fill({-highest, 0}, rows_ + padded, rows_ + stride_ + padded);
      if (y < plane_.highest_y) prefetch_row(row_of(planes, index, y + 1));
      transform(kernel_.backward_x_, rows_, half + 2L * y * stride_);
      transform(kernel_.forward_x_, rows_ + stride_, half + (2L * y + 1) * stride_);
    }
  }

  void prefetch_row(const Amplitude* row) const {
    for (int x = -plane_.highest_x; x <= plane_.highest_x; x += panel)
      prefetch<Cache::second>(row + x);
  }

  /// Transforms a panel along y.
  void finish_gradient(Amplitude* half, Amplitude* points) {
    Amplitude* __restrict columns = columns_;
    const int height = plane_.padded_y;
    for_each_row(half, [=](const Amplitude* __restrict row, int y) {
      prefetch<Cache::second>(row + panel);
      for (int at = 0; at < panel; ++at) columns[at * height + y] = row[at];
    });
    transform(kernel_.backward_y_, columns_, points);
  }

  void multiply(const Amplitude* __restrict psi, Amplitude* __restrict first,
                const Amplitude* __restrict second) const {
    const int points = panel * plane_.padded_y;
    for (int at = 0; at < points; ++at)
      first[at] = {bracket_of(psi[at], first[at]), bracket_of(psi[at], second[at])};
  }

  /// Transforms the products along x, and keeps the waves that a plane holds.
  void finish_products(const Strip& result, int first, int count) {
    const int highest = plane_.highest_x;
    const int padded = plane_.padded_x;
    const double scale = 1 / static_cast<double>(plane_.padded_points());
    for (int y = 0; y < plane_.rows(); ++y) {
      Amplitude* __restrict one = row_of(result, first, y);
      Amplitude* __restrict other =
          count == 2 ? row_of(result, first + 1, y) : halves_[1] + highest;
      prefetch_row(one);
      transform(kernel_.forward_x_, halves_[0] + 2L * y * stride_, spectra_);
      prefetch_row(other);
      transform(kernel_.backward_x_, halves_[0] + (2L * y + 1) * stride_, spectra_ + stride_);
      // The row of y = 0 is its own mirror image, and stays so to the last bit.
      for (int x = 0; y == 0 && x < padded; ++x) spectra_[stride_ + x] = spectra_[wrap(-x, padded)];
      const auto split = [&](Range modes, const Amplitude* __restrict waves) {
        const Amplitude* __restrict mirrors = waves + stride_;
#pragma GCC ivdep
        for (int x = modes.begin; x < modes.end; ++x) {
          const PlanePair both = PlanePair::split(waves[x], mirrors[x], scale);
          one[x].set(both.first);
          other[x].set(both.second);
        }
      };
      split({0, highest + 1}, spectra_);
      split({-highest, 0}, spectra_ + padded);
    }
  }

  const CachedBracket& kernel_;
  Cpu& device_;
  WavePlane plane_;
  int stride_;
  Amplitude* psi_;        ///< Its gradient at the points, column by column.
  Amplitude* halves_[2];  ///< Planes that are transformed along x alone.
  Amplitude* points_[3];  ///< Panels.
  Amplitude* columns_;    ///< The padded waves of a panel.
  Amplitude* rows_;       ///< The padded waves of a mode of y and its mirror image.
  Amplitude* spectra_;
};

CachedBracket::CachedBracket(const WavePlane& plane, int velocities)
    : plane_(padded_for_fftw(plane)),
      velocities_(velocities),
      backward_x_(one_row(FftKind::backward, plane_)),
      backward_y_(one_panel(FftKind::backward, plane_)),
      forward_y_(one_panel(FftKind::forward, plane_)),
      forward_x_(one_row(FftKind::forward, plane_)) {}

std::size_t CachedBracket::scratch_size(const WavePlane& waves) {
  const WavePlane plane = padded_for_fftw(waves);
  return 2 * (psi_size(plane) + 2 * half_size(plane) + 4 * panel_size(plane) +
              4L * row_stride(plane)) +
         9 * Scratch::slack;
}

void CachedBracket::run(Cpu& device, const BracketBatch& batch, const Strip& g,
                        const Strip& result) const {
  const FlushDenormals flush;
  with_simd([&]<class Vector>() {
    Pass pass(*this, device);
    for (int group = 0; group < batch.groups; ++group) {
      pass.take_psi(batch.phi, batch.z_of(group), batch.j0_of(group, plane_));
      for (int v = 0; v < velocities_; v += 2)
        pass.take_brackets(g, group * velocities_ + v, std::min(2, velocities_ - v), result);
    }
  });
}

}  // namespace vlasta::inline codelets
