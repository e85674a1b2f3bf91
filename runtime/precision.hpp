#pragma once

#include <cstddef>
#include <type_traits>

namespace vlasta::inline runtime {

/// How the values of tiles are stored. A buffer always counts in doubles, and may hold two floats
/// in each.
enum class Precision { float64, float32 };

template <class Real>
inline constexpr Precision precision_of =
    std::is_same_v<std::remove_const_t<Real>, float> ? Precision::float32 : Precision::float64;

constexpr int bytes_of(Precision precision) { return precision == Precision::float32 ? 4 : 8; }

/// The size of a buffer that holds `values` values.
constexpr std::size_t doubles_for(std::size_t values, Precision precision) {
  return precision == Precision::float32 ? (values + 1) / 2 : values;
}

/// Calls `action.operator()<Real>()` with double or float.
template <class Action>
auto with_precision(Precision precision, const Action& action) {
  if (precision == Precision::float32) return action.template operator()<float>();
  return action.template operator()<double>();
}

/// The values in a buffer's memory.
template <class Real>
Real* values_in(double* memory) {
  return reinterpret_cast<Real*>(memory);
}
template <class Real>
const Real* values_in(const double* memory) {
  return reinterpret_cast<const Real*>(memory);
}

}  // namespace vlasta::inline runtime
