#pragma once

#include <cmath>
#include <cstdint>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

struct Triple {
  double x = 0;
  double y = 0;
  double z = 0;

  VLASTA_FORMULA double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  VLASTA_FORMULA Triple operator+(const Triple& other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
  VLASTA_FORMULA Triple operator-(const Triple& other) const { return *this + other * -1; }
  VLASTA_FORMULA Triple operator*(double factor) const {
    return {factor * x, factor * y, factor * z};
  }
  VLASTA_FORMULA double dot(const Triple& other) const {
    return x * other.x + y * other.y + z * other.z;
  }
  VLASTA_FORMULA Triple cross(const Triple& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
};

/// Arrays over space: a component of E for each velocity axis, and then those of B that turn
/// particles within these axes, which is Bz alone for two.
struct FieldArrays {
  const double* values = nullptr;
  std::int64_t step = 0;
  int velocity_axes = 0;

  static constexpr int count_for(int velocity_axes) { return 3 * (velocity_axes - 1); }

  VLASTA_FORMULA Triple electric(std::int64_t point) const {
    return {of(0, point), of(1, point), velocity_axes == 3 ? of(2, point) : 0};
  }
  VLASTA_FORMULA Triple magnetic(std::int64_t point) const {
    if (velocity_axes == 2) return {0, 0, of(2, point)};
    return {of(3, point), of(4, point), of(5, point)};
  }
  VLASTA_FORMULA double of(int array, std::int64_t point) const {
    return values[array * step + point];
  }
};

/// The exact motion in constant fields, in Cayley's form: v' − v = (v' + v) × `turn` + 2 `push(E)`.
class Gyration {
 public:
  /// `impulse` is the time times the charge over the mass.
  VLASTA_FORMULA Gyration(const Triple& magnetic, double impulse)
      : angle_(magnetic * impulse), half_impulse_(impulse / 2) {
    const double square = angle_.dot(angle_);
    const double half = std::sqrt(square) / 2;
    excess_ = square < 1e-3 ? 1.0 / 12 + square * (1.0 / 120 + square * (17.0 / 20160))
                            : (std::tan(half) / half - 1) / square;
    stretch_ = 1 + excess_ * square;
  }

  /// Along B, and as long as the tangent of half the angle.
  VLASTA_FORMULA Triple turn() const { return angle_ * (stretch_ / 2); }
  VLASTA_FORMULA Triple push(const Triple& electric) const {
    return (electric * stretch_ - angle_ * (excess_ * angle_.dot(electric))) * half_impulse_;
  }
  /// (v' + v) / 2, from v plus its push.
  VLASTA_FORMULA Triple mean(const Triple& pushed) const {
    const Triple along = turn();
    return (pushed + pushed.cross(along) + along * along.dot(pushed)) *
           (1 / (1 + along.dot(along)));
  }

 private:
  Triple angle_;
  double half_impulse_;
  double stretch_;  ///< tan(θ/2) over θ/2,
  double excess_;   ///< and that less 1, over θ².
};

}  // namespace vlasta::inline codelets
