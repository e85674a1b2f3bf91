#pragma once

#include <cstdint>

#include "codelets/common/strip.hpp"

namespace vlasta::inline codelets {

template <class Real>
struct alignas(2 * sizeof(Real)) AmplitudeOf {
  Real real;
  Real imag;

  VLASTA_FORMULA AmplitudeOf conjugate() const { return {real, -imag}; }
  /// Compilers vectorise this, but not an assignment.
  VLASTA_FORMULA void set(const AmplitudeOf& value) {
    real = value.real;
    imag = value.imag;
  }
  template <class Other>
  VLASTA_FORMULA AmplitudeOf<Other> as() const {
    return {static_cast<Other>(real), static_cast<Other>(imag)};
  }

  VLASTA_FORMULA AmplitudeOf operator+(const AmplitudeOf& other) const {
    return {real + other.real, imag + other.imag};
  }
  VLASTA_FORMULA AmplitudeOf operator-(const AmplitudeOf& other) const {
    return {real - other.real, imag - other.imag};
  }
  VLASTA_FORMULA void operator+=(const AmplitudeOf& other) { *this = *this + other; }
  friend VLASTA_FORMULA AmplitudeOf operator*(Real factor, const AmplitudeOf& wave) {
    return {factor * wave.real, factor * wave.imag};
  }
};
using Amplitude = AmplitudeOf<double>;

template <class Real>
VLASTA_FORMULA AmplitudeOf<Real>* amplitudes(Real* values) {
  return reinterpret_cast<AmplitudeOf<Real>*>(values);
}
template <class Real>
VLASTA_FORMULA const AmplitudeOf<Real>* amplitudes(const Real* values) {
  return reinterpret_cast<const AmplitudeOf<Real>*>(values);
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
  /// In real values.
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

/// One mode of each plane of a strip, whose points are the values of a WavePlane.
template <class Real>
class ModeInPlanes {
 public:
  VLASTA_FORMULA ModeInPlanes(const WavePlane& plane, const StripOf<Real>& planes, int x, int y)
      : first_(amplitudes(planes.at(2 * plane.wave_of(x, y)))),
        step_(planes.item_step / 2),
        sign_(y < 0 ? -1 : 1) {}

  VLASTA_FORMULA AmplitudeOf<Real> operator[](int index) const {
    const AmplitudeOf<Real> stored = first_[index * step_];
    return {stored.real, sign_ * stored.imag};
  }
  /// For modes with y >= 0.
  VLASTA_FORMULA void set(int index, const AmplitudeOf<Real>& value) const {
    first_[index * step_] = value;
  }

 private:
  AmplitudeOf<Real>* first_;
  std::int64_t step_;
  Real sign_;
};

/// The wave of ∂a/∂x + i ∂a/∂y, so that one complex transform gives both derivatives.
template <class Real>
VLASTA_FORMULA AmplitudeOf<Real> gradient_of(const AmplitudeOf<Real>& a, Real kx, Real ky) {
  return {-ky * a.real - kx * a.imag, kx * a.real - ky * a.imag};
}

/// {a, b} at a point, from two such gradients.
template <class Real>
VLASTA_FORMULA Real bracket_of(const AmplitudeOf<Real>& a, const AmplitudeOf<Real>& b) {
  return a.real * b.imag - a.imag * b.real;
}

/// Two real planes go through one forward transform, as its real and imaginary part.
template <class Real>
struct PlanePair {
  AmplitudeOf<Real> first;
  AmplitudeOf<Real> second;

  /// From a wave of that transform and its mirror image.
  static VLASTA_FORMULA PlanePair split(const AmplitudeOf<Real>& wave,
                                        const AmplitudeOf<Real>& mirror, Real scale) {
    const Real half = scale / 2;
    return {{half * (wave.real + mirror.real), half * (wave.imag - mirror.imag)},
            {half * (wave.imag + mirror.imag), half * (mirror.real - wave.real)}};
  }
};

/// The sizes of a bracket {ψ, g}. A group is the planes of g at all v of one z, μ and species.
struct BracketShape {
  WavePlane plane;
  int velocities = 0;
  int potentials = 1;  ///< φ, and then perhaps A. For each v, ψ is J0 (φ − speed A).
  Precision precision = Precision::float64;
};

/// What the bracket of a batch works on. Groups are counted with z fastest, and then by ring: a
/// node of μ of a species.
struct BracketBatch {
  int first_group = 0;
  int groups = 0;
  int z_points = 1;
  Strip field;                 ///< For each potential, a plane for each z.
  const double* j0 = nullptr;  ///< A plane for each ring and z, or one for so many groups.
  int groups_a_j0 = 1;
  const double* speeds = nullptr;  ///< With A: of each v, for each ring.

  VLASTA_FORMULA int plane_of(int group, int potential) const {
    return potential * z_points + (first_group + group) % z_points;
  }
  VLASTA_FORMULA const double* j0_of(int group, const WavePlane& plane) const {
    return j0 + std::int64_t{plane.size()} * ((first_group + group) / groups_a_j0);
  }
  VLASTA_FORMULA const double* speeds_of(int group, int velocities) const {
    return speeds + (first_group + group) / z_points * velocities;
  }
};

}  // namespace vlasta::inline codelets
