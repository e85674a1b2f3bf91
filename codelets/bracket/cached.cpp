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
constexpr int panel_of(Precision precision) { return 32 / bytes_of(precision); }

/// In amplitudes.
struct CachedSizes {
  int stride;  ///< An odd number of cache lines, so that a panel spreads over all the cache's sets.
  std::size_t half;  ///< Half-transformed planes hold the rows of the modes 0, -0, 1, -1, ... of y.
  std::size_t panel;
  std::size_t psi;

  CachedSizes(const WavePlane& plane, int columns)
      : stride((divide_up(plane.padded_x, columns) | 1) * columns),
        half(2L * plane.rows() * stride),
        panel(1L * columns * plane.padded_y),
        psi(panel * divide_up(plane.padded_x, columns)) {}
};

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

BracketShape padded_for_fftw(BracketShape shape) {
  shape.plane.padded_x = size_for_fftw(3 * shape.plane.highest_x + 1);
  shape.plane.padded_y = size_for_fftw(3 * shape.plane.highest_y + 1);
  return shape;
}

FftBatch one_row(FftKind kind, const BracketShape& shape) {
  const int points = shape.plane.padded_x;
  return FftBatch({kind, {points}, 1, {points}, {points}, false, shape.precision});
}

FftBatch one_panel(FftKind kind, const BracketShape& shape) {
  const int points = shape.plane.padded_y;
  return FftBatch(
      {kind, {points}, panel_of(shape.precision), {points}, {points}, false, shape.precision});
}

}  // namespace

template <class Real>
class CachedBracket::Pass {
  using Wave = AmplitudeOf<Real>;
  static constexpr int panel = panel_of(precision_of<Real>);

 public:
  Pass(const CachedBracket& kernel, Cpu& device)
      : kernel_(kernel),
        device_(device),
        plane_(kernel.shape_.plane),
        sizes_(plane_, panel),
        stride_(sizes_.stride) {
    Scratch scratch(device.scratch);
    psi_ = scratch.take<Wave>(kernel.shape_.potentials * sizes_.psi);
    for (Wave*& half : halves_) half = scratch.take<Wave>(sizes_.half);
    for (Wave*& points : points_) points = scratch.take<Wave>(sizes_.panel);
    columns_ = scratch.take<Wave>(sizes_.panel);
    rows_ = scratch.take<Wave>(2L * stride_);
    spectra_ = scratch.take<Wave>(2L * stride_);
    // Nothing writes the padding again.
    std::fill_n(columns_, sizes_.panel, Wave{});
    std::fill_n(rows_, 2 * stride_, Wave{});
    for (Wave* half : halves_) {
      for (int row = 0; row < 2 * plane_.rows(); ++row)
        std::fill_n(half + row * stride_ + plane_.padded_x, stride_ - plane_.padded_x, Wave{});
    }
  }

  void take_potential(int potential, const Strip& field, int index, const double* j0) {
    start_gradient(
        field, index, [=](int wave) { return j0[2 * wave]; }, halves_[0]);
    for (int x = 0; x < plane_.padded_x; x += panel)
      finish_gradient(halves_[0] + x,
                      psi_ + potential * sizes_.psi + std::int64_t{x} * plane_.padded_y);
  }

  /// Of `count` planes from `first` on: one or two. Their `speeds` are null with no A.
  void take_brackets(const StripOf<Real>& g, int first, int count, const double* speeds,
                     const StripOf<Real>& result) {
    for (int at = 0; at < count; ++at)
      start_gradient(
          g, first + at, [](int) { return Real{1}; }, halves_[at]);
    if (count == 1) std::fill_n(points_[1], sizes_.panel, Wave{});
    for (int x = 0; x < plane_.padded_x; x += panel) {
      const Wave* psi = psi_ + std::int64_t{x} * plane_.padded_y;
      for (int at = 0; at < count; ++at) {
        const Range lines = even_part(plane_.padded_y, count, at);
        for (int line = lines.begin; line < lines.end; ++line)
          prefetch<Cache::second>(psi + panel * line);
        finish_gradient(halves_[at] + x, points_[at]);
      }
      if (speeds == nullptr) {
        multiply([=](int, int at) { return psi[at]; });
      } else {
        const Real own[2] = {static_cast<Real>(speeds[0]), static_cast<Real>(speeds[count - 1])};
        multiply([=, parallel = psi + sizes_.psi](int plane, int at) {
          return psi[at] - own[plane] * parallel[at];
        });
      }
      transform(kernel_.forward_y_, points_[0], points_[2]);
      for_each_row(halves_[0] + x, [&](Wave* row, int y) {
        for (int at = 0; at < panel; ++at) row[at] = points_[2][at * plane_.padded_y + y];
      });
    }
    finish_products(result, first, count);
  }

 private:
  void transform(const FftBatch& batch, Wave* from, Wave* to) {
    batch.run(device_, &from->real, &to->real);
  }

  template <class Stored>
  AmplitudeOf<Stored>* row_of(const StripOf<Stored>& planes, int index, int y) const {
    return amplitudes(planes.at(2 * y * plane_.row_waves()) + index * planes.item_step) +
           plane_.highest_x;
  }

  /// Calls `action(row, index along the padded y)` for a panel of a half-transformed plane.
  template <class Action>
  void for_each_row(Wave* half, const Action& action) const {
    for (int y = 0; y < plane_.rows(); ++y, half += 2 * stride_) {
      action(half, y);
      action(half + stride_, y == 0 ? 0 : plane_.padded_y - y);
    }
  }

  /// Transforms the gradient of a plane, times `factor(wave)`, along x. The row of -y holds its
  /// waves in the order of their mirror images, and so is transformed the other way.
  template <class Stored, class Factor>
  void start_gradient(const StripOf<Stored>& planes, int index, const Factor& factor, Wave* half) {
    const int highest = plane_.highest_x;
    const int padded = plane_.padded_x;
    const Real lowest_kx = plane_.lowest_kx;
    for (int y = 0; y < plane_.rows(); ++y) {
      const AmplitudeOf<Stored>* __restrict waves = row_of(planes, index, y);
      const int middle = plane_.wave_of(0, y);
      const Real ky = y * plane_.lowest_ky;
      const auto fill = [&](Range modes, Wave* __restrict up, Wave* __restrict down) {
#pragma GCC ivdep
        for (int x = modes.begin; x < modes.end; ++x) {
          const Stored own = factor(middle + x);
          const Wave wave{static_cast<Real>(own * waves[x].real),
                          static_cast<Real>(own * waves[x].imag)};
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

  template <class Stored>
  void prefetch_row(const AmplitudeOf<Stored>* row) const {
    for (int x = -plane_.highest_x; x <= plane_.highest_x; x += panel)
      prefetch<Cache::second>(row + x);
  }

  /// Transforms a panel along y.
  void finish_gradient(Wave* half, Wave* points) {
    Wave* __restrict columns = columns_;
    const int height = plane_.padded_y;
    for_each_row(half, [=](const Wave* __restrict row, int y) {
      prefetch<Cache::second>(row + panel);
      for (int at = 0; at < panel; ++at) columns[at * height + y] = row[at];
    });
    transform(kernel_.backward_y_, columns_, points);
  }

  /// `psi(plane, point)` gives the gradient of ψ for the first or the second panel.
  template <class Psi>
  void multiply(const Psi& psi) const {
    Wave* __restrict first = points_[0];
    const Wave* __restrict second = points_[1];
    const int points = panel * plane_.padded_y;
#pragma GCC ivdep
    for (int at = 0; at < points; ++at)
      first[at].set({bracket_of(psi(0, at), first[at]), bracket_of(psi(1, at), second[at])});
  }

  /// Transforms the products along x, and keeps the waves that a plane holds.
  void finish_products(const StripOf<Real>& result, int first, int count) {
    const int highest = plane_.highest_x;
    const int padded = plane_.padded_x;
    const Real scale = 1 / static_cast<Real>(plane_.padded_points());
    for (int y = 0; y < plane_.rows(); ++y) {
      Wave* __restrict one = row_of(result, first, y);
      Wave* __restrict other = count == 2 ? row_of(result, first + 1, y) : halves_[1] + highest;
      prefetch_row(one);
      transform(kernel_.forward_x_, halves_[0] + 2L * y * stride_, spectra_);
      prefetch_row(other);
      transform(kernel_.backward_x_, halves_[0] + (2L * y + 1) * stride_, spectra_ + stride_);
      // The row of y = 0 is its own mirror image, and stays so to the last bit.
      for (int x = 0; y == 0 && x < padded; ++x) spectra_[stride_ + x] = spectra_[wrap(-x, padded)];
      const auto split = [&](Range modes, const Wave* __restrict waves) {
        const Wave* __restrict mirrors = waves + stride_;
#pragma GCC ivdep
        for (int x = modes.begin; x < modes.end; ++x) {
          const auto both = PlanePair<Real>::split(waves[x], mirrors[x], scale);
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
  CachedSizes sizes_;
  int stride_;
  Wave* psi_;        ///< The potentials' gradients at the points, column by column.
  Wave* halves_[2];  ///< Planes that are transformed along x alone.
  Wave* points_[3];  ///< Panels.
  Wave* columns_;    ///< The padded waves of a panel.
  Wave* rows_;       ///< The padded waves of a mode of y and its mirror image.
  Wave* spectra_;
};

CachedBracket::CachedBracket(const BracketShape& shape)
    : shape_(padded_for_fftw(shape)),
      backward_x_(one_row(FftKind::backward, shape_)),
      backward_y_(one_panel(FftKind::backward, shape_)),
      forward_y_(one_panel(FftKind::forward, shape_)),
      forward_x_(one_row(FftKind::forward, shape_)) {}

std::size_t CachedBracket::scratch_size(const BracketShape& shape) {
  const CachedSizes sizes(padded_for_fftw(shape).plane, panel_of(shape.precision));
  const std::size_t waves =
      shape.potentials * sizes.psi + 2 * sizes.half + 4 * sizes.panel + 4L * sizes.stride;
  return doubles_for(2 * waves, shape.precision) + 9 * Scratch::slack;
}

template <class Real>
void CachedBracket::run(Cpu& device, const BracketBatch& batch, const StripOf<Real>& g,
                        const StripOf<Real>& result) const {
  const FlushDenormals flush;
  const int velocities = shape_.velocities;
  with_simd<Real>([&]<class Vector>() {
    Pass<Real> pass(*this, device);
    for (int group = 0; group < batch.groups; ++group) {
      for (int potential = 0; potential < shape_.potentials; ++potential)
        pass.take_potential(potential, batch.field, batch.plane_of(group, potential),
                            batch.j0_of(group, shape_.plane));
      for (int v = 0; v < velocities; v += 2) {
        const double* speeds =
            shape_.potentials > 1 ? batch.speeds_of(group, velocities) + v : nullptr;
        pass.take_brackets(g, group * velocities + v, std::min(2, velocities - v), speeds, result);
      }
    }
  });
}

template void CachedBracket::run(Cpu&, const BracketBatch&, const StripOf<double>&,
                                 const StripOf<double>&) const;
template void CachedBracket::run(Cpu&, const BracketBatch&, const StripOf<float>&,
                                 const StripOf<float>&) const;

}  // namespace vlasta::inline codelets
