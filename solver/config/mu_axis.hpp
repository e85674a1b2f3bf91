#pragma once

#include <optional>

#include "solver/config/axis.hpp"

namespace vlasta {

/// The magnetic moment, with Gauss-Laguerre nodes, or with Gauss-Legendre ones from 0 to `max`.
Axis mu_axis(int points, std::optional<double> max = {});

}  // namespace vlasta
