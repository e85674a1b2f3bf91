#pragma once

#include <array>
#include <string_view>

namespace vlasta {

enum class Interpolation { spline3, spline5, lagrange3, lagrange5, lagrange7, lagrange9, hermite5 };

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 7> interpolation_names{
    "spline3", "spline5", "lagrange3", "lagrange5", "lagrange7", "lagrange9", "hermite5"};

}  // namespace vlasta
