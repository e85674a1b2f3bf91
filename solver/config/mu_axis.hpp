#pragma once

#include <optional>

#include "solver/base/axis.hpp"

namespace vlasta::inline config {

/// The magnetic moment, with Gauss-Laguerre nodes, or with Gauss-Legendre ones from 0 to `max`.
Axis mu_axis(int points, std::optional<double> max = {});

/// Those of an orthogonal polynomial: the eigenvalues of the symmetric matrix of its recurrence.
std::vector<double> polynomial_zeros(std::vector<double> diagonal, std::vector<double> beside);

}  // namespace vlasta::inline config
