#pragma once

#include <cstdint>

#include "codelets/common/strip.hpp"

namespace vlasta::inline codelets {

struct alignas(16) Amplitude {
  double real;
  double imag;

  VLASTA_FORMULA Amplitude conjugate() const { return {real, -imag}; }
  /// Compilers vectorise this, but not an assignment.
  VLASTA_FORMULA void set(const Amplitude& value) {
    real = value.real;
    imag = value.imag;
  }
};

VLASTA_FORMULA Amplitude* amplitudes(double* values) {
  return reinterpret_cast<Amplitude*>(values);
}

/// The waves of a real plane: a row for each mode of y from 0 up, with the modes of x from
/// -highest_x to highest_x. Nyquist modes have no derivative, and are left out.
struct WavePlane {
  int highest_x = 0;
  int highest_y = 0;
  double lowest_kx = 0;
  double lowest_ky = 0;
  /// A grid on which no product of two waves is aliased to a third.
  int padded_x = 1;
  int padded_y = 1;

  static WavePlane of_grid(int x_points, int y_points, double x_length, double y_length);

  VLASTA_FORMULA int rows() const { return highest_y + 1; }
  VLASTA_FORMULA int row_waves() const { return 2 * highest_x + 1; }
  VLASTA_FORMULA int waves() const { return rows() * row_waves(); }
  /// In doubles.
  VLASTA_FORMULA int size() const { return 2 * waves(); }
  VLASTA_FORMULA std::int64_t padded_points() const { return std::int64_t{padded_x} * padded_y; }

  VLASTA_FORMULA int mode_x(int wave) const { return wave % row_waves() - highest_x; }
  VLASTA_FORMULA int mode_y(int wave) const { return wave / row_waves(); }
  VLASTA_FORMULA bool holds(int x, int y) const {
    return -highest_x <= x && x <= highest_x && -highest_y <= y && y <= highest_y;
  }
  /// That of a mode, or for negative `y` that of its conjugate.
  VLASTA_FORMULA int wave_of(int x, int y) const {
    return y < 0 ? -y * row_waves() + highest_x - x : y * row_waves() + highest_x + x;
  }
};

/// The mode that a transform of `points` values has at `index`.
VLASTA_FORMULA int mode_at(int index, int points) {
  return 2 * index > points ? index - points : index;
}

/// One mode of each plane of a strip, whose points are the doubles of a WavePlane.
class ModeInPlanes {
 public:
  VLASTA_FORMULA ModeInPlanes(const WavePlane& plane, const Strip& planes, int x, int y)
      : first_(amplitudes(planes.at(2 * plane.wave_of(x, y)))),
        step_(planes.item_step / 2),
        sign_(y < 0 ? -1 : 1) {}

  VLASTA_FORMULA Amplitude operator[](int index) const {
    const Amplitude stored = first_[index * step_];
    return {stored.real, sign_ * stored.imag};
  }
  /// For modes with y >= 0.
  VLASTA_FORMULA void set(int index, const Amplitude& value) const {
    first_[index * step_] = value;
  }

 private:
  Amplitude* first_;
  std::int64_t step_;
  double sign_;
};

/// The wave of ∂a/∂x + i ∂a/∂y, so that one complex transform gives both derivatives.
VLASTA_FORMULA Amplitude gradient_of(const Amplitude& a, double kx, double ky) {
  return {-ky * a.real - kx * a.imag, kx * a.real - ky * a.imag};
}

/// {a, b} at a point, from two such gradients.
VLASTA_FORMULA double bracket_of(const Amplitude& a, const Amplitude& b) {
  return a.real * b.imag - a.imag * b.real;
}

/// Two real planes go through one forward transform, as its real and imaginary part.
struct PlanePair {
  Amplitude first;
  Amplitude second;

  /// From a wave of that transform and its mirror image.
  static VLASTA_FORMULA PlanePair split(const Amplitude& wave, const Amplitude& mirror,
                                        double scale) {
    const double half = scale / 2;
    return {{half * (wave.real + mirror.real), half * (wave.imag - mirror.imag)},
            {half * (wave.imag + mirror.imag), half * (mirror.real - wave.real)}};
  }
};

/// What the bracket {ψ, g} of a batch works on. A group is the planes of g that share one ψ: all v
/// at one z and μ. Groups are counted with z fastest.
struct BracketBatch {
  int first_group = 0;
  int groups = 0;
  int z_points = 1;
  Strip phi;                   ///< A plane for each z.
  const double* j0 = nullptr;  ///< A plane for each μ, by which ψ differs from φ.

  VLASTA_FORMULA int z_of(int group) const { return (first_group + group) % z_points; }
  VLASTA_FORMULA const double* j0_of(int group, const WavePlane& plane) const {
    return j0 + std::int64_t{plane.size()} * ((first_group + group) / z_points);
  }
};

}  // namespace vlasta::inline codelets
