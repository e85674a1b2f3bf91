#pragma once

#include <optional>

#include "solver/base/axis.hpp"

namespace vlasta::inline config {

/// The magnetic moment, with Gauss-Laguerre nodes, or with Gauss-Legendre ones from 0 to `max`.
Axis mu_axis(int points, std::optional<double> max = {});

}  // namespace vlasta::inline config
