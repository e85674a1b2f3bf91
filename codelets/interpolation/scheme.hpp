#pragma once

#include <array>
#include <string_view>

namespace vlasta::inline codelets {

enum class Interpolation { spline3, spline5, lagrange3, lagrange5, lagrange7, lagrange9, hermite5 };

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 7> interpolation_names{
    "spline3", "spline5", "lagrange3", "lagrange5", "lagrange7", "lagrange9", "hermite5"};

inline constexpr int max_taps = 10;

/// The number of nodes, or of spline coefficients, that one interpolated value comes from.
constexpr int taps_of(Interpolation scheme) {
  constexpr std::array taps{4, 6, 4, 6, 8, 10, 6};
  return taps[static_cast<int>(scheme)];
}

/// The diagonals on each side of the spline matrix; 0 for a scheme that needs no coefficients.
constexpr int bands_of(Interpolation scheme) {
  return scheme <= Interpolation::spline5 ? taps_of(scheme) / 2 - 1 : 0;
}

/// Calls `action.operator()<Taps>()`.
template <class Action>
void with_taps(Interpolation scheme, const Action& action) {
  switch (taps_of(scheme)) {
    case 4:
      return action.template operator()<4>();
    case 6:
      return action.template operator()<6>();
    case 8:
      return action.template operator()<8>();
    default:
      return action.template operator()<max_taps>();
  }
}

/// Calls `action.operator()<Taps, Bands>()`.
template <class Action>
void with_taps_and_bands(Interpolation scheme, const Action& action) {
  if (scheme == Interpolation::spline3) return action.template operator()<4, 1>();
  if (scheme == Interpolation::spline5) return action.template operator()<6, 2>();
  with_taps(scheme, [&]<int Taps>() { action.template operator()<Taps, 0>(); });
}

}  // namespace vlasta::inline codelets
